import { ChevronDown, Headset, Sparkles } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { type ChatConnection, ChatError, type ChatState } from "../browser/index.js";
import { Composer } from "./composer.js";
import { WidgetContext } from "./context.js";
import { EndQuestion } from "./end-question.js";
import { Log } from "./log.js";
import { Standing } from "./standing.js";
import type { Words } from "./words.js";

const COMPLAINT_MS = 6000;
const EXPLAINED = ["tooLong", "tooManyFiles", "fileTooLarge", "emptyFile"] as const;

export interface PanelProps {
  readonly chat: ChatConnection;
  readonly state: ChatState;
  readonly words: Words;
  readonly heading: string;
  readonly greeting: string;
  readonly onClose?: () => void;
}

function wordsForError(error: unknown, words: Words): string {
  return words[EXPLAINED.find((code) => error instanceof ChatError && error.code === code) ?? "failed"];
}

function whoIsHere({ status, agentName }: ChatState, words: Words): string {
  if (status === "agent") return words.talkingTo(agentName ?? words.agent);
  return status === "waiting" ? words.waiting : words.botIsHere;
}

export function Panel({ chat, state, words, heading, greeting, onClose }: PanelProps): ReactNode {
  const [complaint, setComplaint] = useState<{ error: unknown }>();
  // The session that was asked about, so that the question never carries over to the next one.
  const [toEnd, setToEnd] = useState<string | null>();
  const isEnding = state.canEnd && toEnd === state.sessionId;
  const log = useRef<HTMLDivElement>(null);
  const widget = useMemo(
    () => ({
      chat,
      words,
      complain: (error: unknown) => setComplaint({ error }),
      // The log, since the text box would bring up a phone's keyboard.
      keepFocus: () => log.current?.focus(),
    }),
    [chat, words],
  );
  useEffect(() => {
    if (!complaint) return undefined;
    const timer = setTimeout(() => setComplaint(undefined), COMPLAINT_MS);
    return () => clearTimeout(timer);
  }, [complaint]);
  const stopAsking = (): void => {
    setToEnd(undefined);
    // Left from a try that failed, it would say that the chat has not ended.
    setComplaint(undefined);
  };
  const problem = complaint
    ? wordsForError(complaint.error, words)
    : state.connection === "offline" && words.offline;

  return (
    <WidgetContext.Provider value={widget}>
      <div className="head" part="header">
        <span className="avatar">{state.status === "agent" ? <Headset /> : <Sparkles />}</span>
        <div>
          <h2>{heading}</h2>
          <p>{whoIsHere(state, words)}</p>
        </div>
        {state.canEnd && (
          <button className="quiet" aria-expanded={isEnding} onClick={() => setToEnd(state.sessionId)}>
            {words.end}
          </button>
        )}
        {onClose && (
          <button className="icon" aria-label={words.close} onClick={onClose}>
            <ChevronDown />
          </button>
        )}
      </div>
      {isEnding && <EndQuestion onDone={stopAsking} />}
      <Log scroller={log} state={state} greeting={greeting} />
      <Standing state={state} />
      <div role="alert">{problem && <p className="problem">{problem}</p>}</div>
      <Composer key={state.visitor} onSent={() => setComplaint(undefined)} />
    </WidgetContext.Provider>
  );
}
