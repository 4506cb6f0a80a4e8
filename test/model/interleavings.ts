// Every order in which some handlers' table calls can fall, one call a step. Each decision is made by the
// product's own rules: the server's in model/floor.ts, and the client's in client/exchange/floor.ts.

import { needsAnswer, workUnderWay } from "../../client/exchange/floor.js";
import { changeOfFloor, type FloorState, isOvertaken, mustSetAside } from "../../model/floor.js";

export const RULES = { needsAnswer, workUnderWay, isOvertaken, mustSetAside };
type Rules = typeof RULES;

interface Turn {
  responseId: string;
  role: "USER" | "ASSISTANT" | "TOOL";
  replyTo?: string;
  answerId?: string;
  toolCalls?: { id: string; name: string; arguments: string }[];
  toolCallId?: string;
  /** A final reply's words are the ids of the messages that its prompt held. */
  content?: string;
  superseded?: boolean;
  isCounted?: boolean;
}

interface Handler {
  message: string;
  step: keyof typeof STEPS | "done";
  isRepeat?: boolean;
  /** As its load read it. */
  floor?: string;
  /** The turn that it is saving, and that turn's position in the answer. */
  saving?: Turn;
  position?: number;
}

interface World {
  meta: FloorState;
  turns: Turn[];
  handlers: Handler[];
  toolRuns: number;
  /** The replies that were posted to the customer. */
  posted: string[];
}

const NOW = new Date(0).toISOString();

const stored = ({ turns }: World, responseId?: string) =>
  turns.find((turn) => turn.responseId === responseId);

const shown = ({ turns }: World) =>
  turns.filter((turn) => !turn.superseded).map((turn, at) => ({ ...turn, id: `${at + 10}`, createdAt: NOW }));

const asSent = ({ responseId, role, replyTo, toolCalls }: Turn) => ({
  response_id: responseId,
  role,
  reply_to: replyTo,
  tool_calls: toolCalls,
  takesFloor: role === "USER",
  evenIfOvertaken: false,
  evenIfHandedOff: false,
  shown: false,
});

function count(world: World, turn: Turn) {
  if (turn.isCounted) return;
  turn.isCounted = true;
  const { set, remove } = changeOfFloor(world.meta, asSent(turn), world.turns.indexOf(turn));
  Object.assign(world.meta, set);
  for (const name of remove) Reflect.deleteProperty(world.meta, name);
}

function toSave(handler: Handler, position: number, turn: Omit<Turn, "responseId">) {
  handler.position = position;
  handler.saving = { ...turn, responseId: `${handler.message}${position}`, replyTo: handler.message };
  return "admit" as const;
}

/** The model refunds unless its prompt says that the refund has been made. */
function callModel(world: World, handler: Handler, answerId: string) {
  const turns = shown(world);
  const position = turns.filter(({ replyTo }) => replyTo === handler.message).length + 1;
  const messages = turns.filter(({ role }) => role === "USER").map(({ responseId }) => responseId);
  const call = { toolCalls: [{ id: answerId, name: "refund", arguments: "" }] };
  const isRefunded = turns.some(({ role }) => role === "TOOL");
  return toSave(handler, position, {
    role: "ASSISTANT",
    answerId,
    content: messages.sort().join(""),
    ...(!isRefunded && call),
  });
}

type Step = (world: World, handler: Handler, rules: Rules, name: string) => string | undefined;

/** Each gives the handler's next step, or nothing if it cannot move yet. */
const STEPS = {
  putMessage(world, handler) {
    handler.isRepeat = !!stored(world, handler.message);
    if (!handler.isRepeat) world.turns.push({ responseId: handler.message, role: "USER" });
    return "countMessage";
  },
  countMessage(world, handler) {
    count(world, stored(world, handler.message)!);
    return "readFloor";
  },
  readFloor(world, handler) {
    handler.floor = world.meta.floor;
    return "readTurns";
  },
  readTurns(world, handler, rules, name) {
    const { message, floor, isRepeat } = handler;
    const turns = shown(world);
    handler.floor = undefined;
    if (!rules.needsAnswer({ turns, floor, isRepeat, withAgent: false }, message)) return "done";
    return rules.workUnderWay(turns, message).length > 0 ? "wait" : callModel(world, handler, name);
  },
  wait(world, { message }, rules) {
    const isOver = world.meta.floor !== message || rules.workUnderWay(shown(world), message).length === 0;
    return isOver ? "readFloor" : undefined;
  },
  admit(world, { saving }, rules) {
    return rules.isOvertaken(world.meta, asSent(saving!)) ? "done" : "putTurn";
  },
  putTurn(world, { saving }) {
    // Another run has the place. Whether its words are the same or not, this one posts nothing.
    if (stored(world, saving!.responseId)) return "done";
    world.turns.push({ ...saving! });
    return "countTurn";
  },
  countTurn(world, handler, rules, name) {
    const turn = stored(world, handler.saving!.responseId)!;
    count(world, turn);
    if (rules.mustSetAside(world.meta, asSent(turn))) return "setAside";
    if (turn.role === "TOOL")
      return toSave(handler, handler.position! + 1, {
        role: "ASSISTANT",
        answerId: name,
        content: turn.content,
      });
    if (!turn.toolCalls) {
      world.posted = [...world.posted, `${turn.replyTo}:${turn.content}`].sort();
      return "done";
    }
    world.toolRuns++;
    return toSave(handler, handler.position! + 1, {
      role: "TOOL",
      answerId: name,
      toolCallId: name,
      content: turn.content,
    });
  },
  setAside(world, { saving }) {
    stored(world, saving!.responseId)!.superseded = true;
    return "done";
  },
} satisfies Record<string, Step>;

function faultsAtEnd({ handlers, toolRuns, posted }: World, messages: string) {
  const all = [...new Set(messages)].sort().join("");
  const answered = posted.map((reply) => reply.split(":")[0]);
  return [
    handlers.some(({ step }) => step !== "done") && "a handler waits for ever",
    toolRuns === 0 && "the tool never runs",
    toolRuns > 1 && "the tool runs twice",
    !posted.some((reply) => reply.endsWith(`:${all}`)) && "no reply covers every message",
    new Set(answered).size < answered.length && "a message is answered twice",
  ].filter((fault) => fault !== false);
}

function* successors(world: World, rules: Rules) {
  for (const [index, { step }] of world.handlers.entries()) {
    // Handlers differ only in name, so they may as well start in order.
    if (step === "done" || (step === "putMessage" && world.handlers[index - 1]?.step === "putMessage"))
      continue;
    const next: World = {
      ...world,
      meta: { ...world.meta },
      turns: world.turns.map((turn) => ({ ...turn })),
      handlers: world.handlers.map((handler) => ({ ...handler })),
    };
    const handler = next.handlers[index];
    const following = (STEPS[step] as Step)(next, handler, rules, `run${index}`) as
      Handler["step"] | undefined;
    if (!following) continue;
    next.handlers[index] =
      following === "done" ? { message: handler.message, step: "done" } : { ...handler, step: following };
    yield next;
  }
}

const turnKey = (turn?: Turn) =>
  turn
    ? `${turn.responseId}${turn.role[0]}${turn.answerId ?? ""}${turn.content ?? ""}${turn.toolCalls ? "(" : ""}${turn.superseded ? "-" : ""}${turn.isCounted ? "+" : ""}`
    : "";

/** Equal for two worlds that will go on alike. It is several times faster than JSON. */
function keyOf({ meta, turns, handlers, toolRuns, posted }: World) {
  const states = handlers.map(({ step, isRepeat, floor, saving }) =>
    [step, isRepeat, floor, turnKey(saving)].join(" "),
  );
  return [Object.values(meta), toolRuns, posted, turns.map(turnKey), states].join("|");
}

/** `messages` has a letter for each delivery, so "aab" delivers the first message twice. Stops at the first fault. */
export function search(messages: string, rules: Rules) {
  const handlers = [...messages].map((message) => ({ message, step: "putMessage" as const }));
  const open: World[] = [{ meta: {}, turns: [], handlers, toolRuns: 0, posted: [] }];
  const seen = new Set<string>();
  let endings = 0;
  for (let world = open.pop(); world; world = open.pop()) {
    const following = [...successors(world, rules)];
    if (following.length === 0) {
      endings++;
      const faults = faultsAtEnd(world, messages);
      if (faults.length > 0) return { faults, endings };
    }
    for (const next of following) {
      const key = keyOf(next);
      if (!seen.has(key)) open.push(next);
      seen.add(key);
    }
  }
  return { faults: [], endings };
}
