import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import type { ConsoleConfig } from "../../model/console.js";
import type { Groups } from "../../model/groups.js";
import { ExplainedError, messageOf, unreachable } from "./api/errors.js";
import { agentOf } from "./state/agent.js";
import { Desk } from "./state/desk.js";
import { SignOut, type SignOutPlace } from "./state/sign-out.js";
import "./styles/index.css";
import { App, type AppProps } from "./ui/app.js";
import { DeskContext, useStore } from "./ui/hooks.js";
import { Gate, Problem } from "./ui/parts.js";
import { restoreTheme } from "./ui/theme.js";

/** Shows the page that `open` gives, or why it failed. */
export function start(open: () => Promise<ReactNode>): void {
  restoreTheme();
  const failed = (error: unknown): ReactNode => (
    <Gate title="The console could not start">
      <Problem message={messageOf(error)} />
      <a className="button primary" href="/">
        Try again
      </a>
    </Gate>
  );
  const root = createRoot(document.getElementById("root") as HTMLElement);
  void open()
    .catch(failed)
    .then((page) => root.render(page));
}

export async function fetchConfig<Config>(path: string): Promise<Config> {
  const response = await fetch(path).catch(() => Promise.reject(unreachable()));
  if (!response.ok) {
    throw new ExplainedError(
      `Its settings could not be loaded (HTTP ${response.status}). Try again in a moment.`,
    );
  }
  return (await response.json()) as Config;
}

interface ConsoleProps extends Omit<AppProps, "onSignOut"> {
  /** Must forget this tab's tokens, without waiting for the network. */
  readonly onSignOut: (place: SignOutPlace) => void;
}

function Console({
  desk,
  signOut,
  groups,
  ...props
}: ConsoleProps & { desk: Desk; signOut: SignOut; groups: Groups }): ReactNode {
  if (useStore(signOut).isSignedOut) {
    return (
      <Gate title="You are signed out">
        <button className="button primary" onClick={props.onSignIn}>
          Sign in again
        </button>
      </Gate>
    );
  }
  if (!desk.agent.role) {
    return (
      <Gate title="You do not have access yet">
        <p>
          Ask an administrator to add you to the group <code>{groups.agents}</code> or{" "}
          <code>{groups.supervisors}</code>, then sign in again.
        </p>
        <button className="button" onClick={() => signOut.begin()}>
          Sign out
        </button>
      </Gate>
    );
  }
  return (
    <DeskContext value={desk}>
      <App {...props} onSignOut={() => signOut.begin()} />
    </DeskContext>
  );
}

/** The console of the person whom `idToken` names. Amplify must be configured first. */
export function consoleFor(
  idToken: string,
  { cannedReplies, groups }: Pick<ConsoleConfig, "cannedReplies" | "groups">,
  props: ConsoleProps,
): ReactNode {
  const desk = new Desk(agentOf(idToken, groups), cannedReplies);
  const signOut = new SignOut(desk.agent.id, (place) => {
    // After an earlier sign-out, any drafts belong to a newer sign-in.
    if (place !== "earlier") desk.clear();
    props.onSignOut(place);
  });
  if (desk.agent.role && !signOut.state.isSignedOut) desk.start();
  return <Console {...props} desk={desk} signOut={signOut} groups={groups} />;
}
