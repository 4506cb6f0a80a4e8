import { LogOut } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ExplainedError, messageOf } from "../../api/errors.js";
import { Confirm } from "../dialog.js";
import { counted } from "../format.js";
import { useDesk } from "../hooks.js";
import { IconButton } from "../parts.js";

interface AtStake {
  readonly claims: number;
  readonly drafts: number;
}

interface SignOutProps {
  readonly onSignOut: () => void;
}

function SignOutDialog(props: SignOutProps & AtStake & { onClose: () => void }): ReactNode {
  const { claims, drafts, onSignOut, onClose } = props;
  const desk = useDesk();
  // An outage must not keep anyone signed in, least of all at a shared computer.
  const [hasFailed, setFailed] = useState(false);
  const signOut = async (): Promise<void> => {
    if (!hasFailed) {
      await desk.requeueAll().catch((thrown: unknown) => {
        setFailed(true);
        throw new ExplainedError(
          `${messageOf(thrown)} If you sign out anyway, what you hold returns to the queue within three minutes.`,
        );
      });
    }
    onSignOut();
  };
  const verb = claims > 0 ? "Requeue and sign out" : "Discard and sign out";
  return (
    <Confirm
      title="Sign out?"
      verb={hasFailed ? "Sign out anyway" : verb}
      onConfirm={signOut}
      onClose={onClose}
    >
      {claims > 0 && <p>You hold {counted(claims, "conversation")}, which will go back to the queue.</p>}
      {drafts > 0 && (
        <p>You have unsent text in {counted(drafts, "conversation")}. Signing out deletes it.</p>
      )}
    </Confirm>
  );
}

export function SignOutButton({ onSignOut }: SignOutProps): ReactNode {
  const desk = useDesk();
  const [atStake, setAtStake] = useState<AtStake>();
  const ask = (): void => {
    const [claims, drafts] = [desk.held.length, desk.drafts.sessionsWithWords().length];
    if (claims + drafts === 0) onSignOut();
    else setAtStake({ claims, drafts });
  };
  return (
    <>
      <IconButton icon={LogOut} label="Sign out" onClick={ask} />
      {atStake && <SignOutDialog {...atStake} onSignOut={onSignOut} onClose={() => setAtStake(undefined)} />}
    </>
  );
}
