import { use, useRef, useState, type ReactNode } from "react";
import { Dialog } from "../dialog.js";
import { useAction, useDesk } from "../hooks.js";
import { Problem } from "../parts.js";
import { EraseContext } from "./privacy-actions.js";
import { NearMatches, Results } from "./results.js";
import { search, type Found } from "./search.js";

export function FindDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { queue } = useDesk();
  const askToErase = use(EraseContext);
  const { run, isBusy, error } = useAction();
  const [id, setId] = useState("");
  const [found, setFound] = useState<Found>();
  const input = useRef<HTMLInputElement>(null);
  const asked = useRef("");
  // Another id can be asked for while a slow search is on its way.
  const searchLatest = async (): Promise<void> => {
    const result = await search(asked.current, queue.state.handoffs ?? []);
    if (result.id === asked.current) setFound(result);
    else await searchLatest();
  };
  const find = (sought: string): void => {
    setId(sought);
    setFound(undefined);
    asked.current = sought;
    run(searchLatest);
    input.current?.focus();
  };

  return (
    <Dialog title="Find a customer" onClose={onClose}>
      <div className="stack">
        <form
          className="buttons search"
          onSubmit={(event) => {
            event.preventDefault();
            find(id);
          }}
        >
          <label className="field grow">
            Customer id, session id or guest's name
            {/* The browser's form history would keep an id after its erasure. */}
            <input
              ref={input}
              value={id}
              required
              autoComplete="off"
              autoCapitalize="off"
              spellCheck={false}
              onChange={({ target }) => setId(target.value)}
            />
          </label>
          <button className="button primary" aria-busy={isBusy}>
            Find
          </button>
        </form>
        <Problem message={error} />
        <EraseContext
          value={(subject) => {
            onClose();
            askToErase(subject);
          }}
        >
          {found && <Results found={found} onOpen={onClose} />}
          {found && <NearMatches ids={found.near} onFind={find} />}
        </EraseContext>
      </div>
    </Dialog>
  );
}
