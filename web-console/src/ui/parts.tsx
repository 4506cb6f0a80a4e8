import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

type IconButtonProps = { icon: LucideIcon; label: string } & ComponentProps<"button">;

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

const HUES = 6;

export function Avatar({ name }: { name: string }): ReactNode {
  const letters = Array.from(name);
  const hue = letters.reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % HUES;
  return (
    <span className="avatar" data-hue={hue} aria-hidden>
      {letters[0]?.toUpperCase()}
    </span>
  );
}

interface PlaceholderProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly children?: ReactNode;
}

/** Fills a pane that has nothing else to show, and says why. */
export function Placeholder({ icon: Icon, title, children }: PlaceholderProps): ReactNode {
  return (
    <div className="placeholder">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problem({ message, onRetry }: { message?: string; onRetry?: () => void }): ReactNode {
  if (message === undefined) return null;
  return (
    <p className="problem" role="alert">
      <CircleAlert />
      <span>{message}</span>
      {onRetry && (
        <button className="link" onClick={onRetry}>
          Try again
        </button>
      )}
    </p>
  );
}

export function Loading({ label }: { label: string }): ReactNode {
  return (
    <p className="loading" role="status">
      <span className="spinner" />
      {label}
    </p>
  );
}

/** A whole page with one card on it. */
export function Gate({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="gate">
      <div className="card">
        <img src="/icon.svg" alt="" width={44} height={44} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
