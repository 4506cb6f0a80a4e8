import { useCallback, useEffect, useLayoutEffect, useRef, useState, type RefObject } from "react";

const NEAR_END_PX = 48;

interface Layout {
  /** The `scrollTop` that showed the end. */
  readonly end: number;
  readonly tops: readonly (readonly [HTMLElement, number])[];
}

export interface Scroll {
  readonly viewport: RefObject<HTMLDivElement | null>;
  readonly isAtEnd: boolean;
  readonly onScroll: () => void;
  readonly toEnd: () => void;
}

const endOf = (view: HTMLElement): number => view.scrollHeight - view.clientHeight;

function measure(view: HTMLElement): Layout {
  const turns = [...view.querySelectorAll<HTMLElement>(".turn")];
  return { end: endOf(view), tops: turns.map((turn) => [turn, turn.offsetTop]) };
}

/** Compares with the last layout, not the last scroll event, which may not have fired yet. */
function keepPlace(view: HTMLElement, before: Layout | undefined): void {
  if (!before || view.scrollTop >= Math.min(before.end, endOf(view)) - NEAR_END_PX) {
    view.scrollTop = endOf(view);
    return;
  }
  const [anchor, top] = before.tops.find(([turn, at]) => turn.isConnected && at >= view.scrollTop) ?? [];
  if (anchor && top !== undefined && anchor.offsetTop !== top) view.scrollTop += anchor.offsetTop - top;
}

/** Follows the end of a transcript while the reader is there, and otherwise holds their place. */
export function useScroll(): Scroll {
  const viewport = useRef<HTMLDivElement>(null);
  const layout = useRef<Layout>(undefined);
  const [isAtEnd, setAtEnd] = useState(true);

  const settle = useCallback(() => {
    if (!viewport.current) return;
    keepPlace(viewport.current, layout.current);
    layout.current = measure(viewport.current);
  }, []);
  useLayoutEffect(settle);

  useEffect(() => {
    const view = viewport.current;
    if (!view) return undefined;
    // Unfolding a tool call changes the layout too, and should move nothing.
    const remeasure = (): void => void (layout.current = measure(view));
    const observer = new ResizeObserver(settle);
    observer.observe(view);
    view.addEventListener("toggle", remeasure, true);
    return () => {
      observer.disconnect();
      view.removeEventListener("toggle", remeasure, true);
    };
  }, [settle]);

  return {
    viewport,
    isAtEnd,
    onScroll() {
      const view = viewport.current;
      if (view) setAtEnd(view.scrollTop >= endOf(view) - NEAR_END_PX);
    },
    toEnd: useCallback(() => viewport.current?.scrollTo({ top: viewport.current.scrollHeight }), []),
  };
}
