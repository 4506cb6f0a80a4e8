import { randomUUID } from "node:crypto";
import { expect, test, vi } from "vitest";
import { MemoryError } from "../../client/errors.js";
import { unavailable } from "../../model/errors.js";
import { declared, put } from "../attachments/support.js";
import { allTurns, newSession, uniqueId, useStack } from "../support/index.js";
import { gate, handlerFor } from "./shop.js";

const memory = useStack();
const SHOP = "https://shop.example.test";
const stored = async (sessionId: string) =>
  (await allTurns(memory.orchestrator, sessionId)).map(({ content }) => content);

/** A browser's cookie jar. Each request goes to a new instance of the handler. */
function browser(options = {}) {
  const self = {
    customer: "",
    cookie: "",
    sessionId: null,
    async request(route: string, body: unknown, headers = {}) {
      const cookie = `${self.cookie}; ${self.customer && `customer=${self.customer}`}`;
      const response = await handlerFor(
        memory,
        options,
      )(
        new Request(`${SHOP}/chat/${route}`, {
          method: "POST",
          headers: { "content-type": "application/json", origin: SHOP, cookie, ...headers },
          body: typeof body === "string" ? body : JSON.stringify(body),
        }),
      );
      self.cookie = response.headers.get("set-cookie")?.split(";")[0] ?? self.cookie;
      return response;
    },
    /** The reply, or the last line of a streamed one. */
    async post(route: string, body = {}) {
      const response = await self.request(route, { sessionId: self.sessionId, ...body });
      return JSON.parse((await response.text()).trim().split("\n").at(-1)!);
    },
    async init(body = {}) {
      const opened = await (await self.request("init", body)).json();
      self.sessionId = opened.sessionId;
      return opened;
    },
    say: (text: string, id = randomUUID()) => self.post("message", { messages: [{ id, text }] }),
  };
  return self;
}

async function started(options = {}, customer = "") {
  const visitor = Object.assign(browser(options), { customer });
  await visitor.init();
  return visitor;
}

test("init starts a session, unless the page only asks, and gives its key in a cookie that no script reads", async () => {
  const guest = browser();
  expect([await guest.init({ start: false }), guest.cookie]).toEqual([
    { sessionId: null, access: null, ended: false, isGuest: true },
    "",
  ]);

  const response = await guest.request("init", { pageContext: { page: "/pluto" } });
  const { sessionId, access } = await response.json();
  expect(response.headers.get("set-cookie")).toMatch(
    /^__Host-manga-chat=v1\.key\.[\w-]{43}; Max-Age=\d+; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
  );
  expect(access.expiresInMs).toBeGreaterThan(3_000_000);
  expect(await memory.orchestrator.session({ sessionId })).toMatchObject({ customerId: null, tier: "GUEST" });
  expect((await guest.init()).sessionId).toBe(sessionId);
});

const ROUTES = {
  message: { messages: [{ id: randomUUID(), text: "Mine now" }] },
  upload: {
    messageId: randomUUID(),
    files: [{ id: "a".repeat(64), size: 1, mediaType: "image/png", name: "a" }],
  },
  vote: { messageId: "any", vote: "up" },
  leave: {},
  rate: { handoffId: "any", rating: 5 },
};

test.for([
  ["a guest", "a guest", "their own key"],
  ["a guest", "a guest", "the session's id"],
  ["a guest", "a customer", "the session's id"],
  ["a customer", "a customer", "the session's id"],
  ["a customer", "a guest", "the owner's key"],
  ["a customer", "a customer", "the owner's key"],
])("the session of %s is closed to %s with %s", async ([whose, who, holding]) => {
  const idFor = (kind: string) => (kind === "a customer" ? uniqueId() : "");
  const [owner, other] = [await started({}, idFor(whose)), await started({}, idFor(who))];
  const { sessionId } = owner;
  await owner.say("Secret");
  await memory.orchestrator.requestHandoff({ sessionId, reason: "Help" });
  const before = await memory.orchestrator.session({ sessionId });
  if (holding === "the session's id") other.cookie = `__Host-manga-chat=v1.session.${sessionId}`;
  if (holding === "the owner's key") other.cookie = owner.cookie;

  for (const [route, body] of Object.entries(ROUTES))
    expect(await other.post(route, { ...body, sessionId }), route).toMatchObject({ code: "changed" });
  const { cookie } = other;
  // It may take the sender's own cookie, but must leave the owner's handoff open.
  await other.post("end", { sessionId });
  other.cookie = cookie;
  expect((await other.init()).sessionId).not.toBe(sessionId);
  expect(await memory.orchestrator.session({ sessionId })).toEqual(before);
});

test("a customer gets their web conversation on another device, and never one from another channel", async () => {
  const ada = uniqueId();
  await newSession(memory.orchestrator, { customerId: ada });
  const [laptop, phone] = [browser(), browser()].map((each) => Object.assign(each, { customer: ada }));
  expect((await laptop.init({ start: false })).sessionId).toBeNull();
  const { sessionId } = await laptop.init();
  expect((await phone.init({ start: false })).sessionId).toBe(sessionId);
  expect(await phone.say("Hi")).toMatchObject({ reply: "Re: Hi" });
});

test("a guest's end takes the cookie, closes the handoff and removes nothing, and a customer's is refused", async () => {
  const [guest, ada] = [await started(), await started({}, uniqueId())];
  const { sessionId } = guest;
  await guest.say("Hi");
  await memory.orchestrator.requestHandoff({ sessionId, reason: "Help" });
  expect([await guest.post("end"), guest.cookie]).toEqual([{}, "__Host-manga-chat="]);
  expect(await guest.init({ start: false })).toMatchObject({ sessionId: null, ended: false });
  expect(await memory.orchestrator.session({ sessionId })).toMatchObject({ status: "BOT" });
  expect(await stored(sessionId)).toContain("Hi");
  expect([await ada.post("end"), await ada.init()]).toMatchObject([{ code: "invalid" }, { isGuest: false }]);
});

test("a vote keeps the shop's own annotations, and goes only on a reply that the customer can see", async () => {
  const [guest, id] = [await started(), randomUUID()];
  const { sessionId } = guest;
  const ids = { sessionId, responseId: `${id}:reply:1` };
  await guest.say("Hi", id);
  await memory.orchestrator.annotateTurn({ ...ids, annotations: JSON.stringify({ score: 3 }) });
  await memory.orchestrator.appendTurn({
    sessionId,
    responseId: "rules",
    role: "SYSTEM",
    content: "Be kind",
  });

  expect(await guest.post("vote", { messageId: ids.responseId, vote: "down" })).toEqual({});
  expect(JSON.parse((await memory.orchestrator.turn(ids)).annotations)).toEqual({ score: 3, vote: "down" });
  for (const messageId of [id, "rules", "none"])
    expect(await guest.post("vote", { messageId, vote: "down" }), messageId).toMatchObject({
      code: "invalid",
    });
});

test("in an outage, a visitor whose key is in the cookie goes on in their own conversation", async () => {
  const options = { onError: vi.fn() };
  const guest = await started(options);
  const { sessionId, cookie } = guest;
  const down = new MemoryError(unavailable("the table is down"));
  options.memory = { session: () => Promise.reject(down) };
  expect([await guest.init(), guest.cookie]).toEqual([
    { sessionId, access: null, ended: false, isGuest: true },
    cookie,
  ]);

  guest.cookie = `__Host-manga-chat=v1.session.${sessionId}`;
  expect(await guest.init()).toMatchObject({ code: "unavailable" });
});

test("over HTTPS the cookie is secure, even from a page that hides its origin", async () => {
  const response = await browser().request("init", {}, { origin: "null", "sec-fetch-site": "same-origin" });
  expect(response.headers.get("set-cookie")).toMatch(/^__Host-.*Secure/);
});

test.for([
  ["content_filtered", "Sorry, I can't help with that.", []],
  ["guardrail_intervened", "Stopped", ["Stopped"]],
] as const)("of a reply that ends in %s, a customer gets %j", async ([stopReason, said, expected]) => {
  const message = { role: "assistant", content: [{ text: "Stopped" }] };
  const [guest, id] = [await started({ respond: () => ({ stopReason, output: { message } }) }), randomUUID()];
  const { sessionId } = guest;
  const replies = [await guest.say("Rude", id), await guest.say("Rude", id)].map(({ reply }) => reply);
  expect(replies).toEqual([said, said]);
  const { turns } = await memory.orchestrator.updates({ sessionId });
  expect(turns.map(({ content }) => content)).toEqual(["Rude", ...expected]);
  expect((await allTurns(memory.orchestrator, sessionId)).at(-1)).toMatchObject({ content: "Stopped" });
});

test("a repeated message is stored once and answered once", async () => {
  const respond = vi.fn(() => "Hello");
  const [guest, id] = [await started({ respond }), randomUUID()];
  const replies = [await guest.say("Hi", id), await guest.say("Hi", id)];
  expect(replies).toEqual(Array(2).fill({ type: "done", reply: "Hello", forgetful: false }));
  expect([await stored(guest.sessionId), respond.mock.calls.length]).toEqual([["Hi", "Hello"], 1]);
});

test.for([
  ["returns its reply", () => "Hello"],
  ["returns what save gave", (exchange) => exchange.save("Hello")],
  ["writes, and returns its reply", (_, { write }) => (write("Hello"), "Hello")],
  ["writes, and returns what save gave", (exchange, { write }) => (write("Hello"), exchange.save("Hello"))],
  ["only writes", (_, { write }) => (write("Hel"), write("lo"))],
] as const)("a respond that %s stores one reply", async ([, respond]) => {
  const guest = await started({ respond });
  expect([(await guest.say("Hi")).reply, await stored(guest.sessionId)]).toEqual(["Hello", ["Hi", "Hello"]]);
});

test.for([
  ["streamed", ["Hi", "Refunding."]],
  ["not streamed", ["Hi"]],
] as const)("when an agent steps in, a reply that was %s leaves %j", async ([how, turns]) => {
  const guest = await started({
    async respond(_, { chat, write }) {
      if (how === "streamed") write("Refunding.");
      await chat.requestHandoff({ reason: "Refund" });
      await memory.agent.claimHandoff({ sessionId: chat.sessionId });
      return "Refunding.";
    },
  });
  expect([(await guest.say("Hi")).type, await stored(guest.sessionId)]).toEqual(["done", turns]);
});

test("what was streamed before the model failed is kept, as a reply that was cut off", async () => {
  const respond = (_, { write }) => (write("We have"), Promise.reject(new Error("Throttled")));
  const guest = await started({ respond, onError: vi.fn() });
  expect(await guest.say("Hi")).toMatchObject({ code: "failed" });
  expect((await allTurns(memory.orchestrator, guest.sessionId))[1]).toMatchObject({
    content: "We have",
    partial: true,
  });
});

test("the reply is finished and stored after the browser has left", async () => {
  const [left, work] = [gate(), []];
  const guest = await started({
    respond: (_, { write }) => left.opened.then(() => (write("Hello"), "Hello")),
    waitUntil: (promise) => work.push(promise),
  });
  const response = await guest.request("message", {
    sessionId: guest.sessionId,
    messages: [{ id: randomUUID(), text: "Hi" }],
  });
  await response.body!.cancel();
  left.open();
  await Promise.all(work);
  expect(await stored(guest.sessionId)).toEqual(["Hi", "Hello"]);
});

test("a message may name only files that have been uploaded for it", async () => {
  const [guest, id, bytes] = [await started(), randomUUID(), Buffer.from("id\n1\n")];
  const files = [{ ...declared({ bytes }), mediaType: "text/csv", name: "order.csv" }];
  const send = () => guest.post("message", { messages: [{ id, text: "", files }] });
  expect(await send()).toMatchObject({
    code: "invalid",
    message: expect.stringContaining("not been uploaded"),
  });
  await put((await guest.post("upload", { messageId: id, files })).uploads[0], bytes);
  expect(await send()).toMatchObject({ reply: "Re: a file" });
});

test("the shop's errors are reported to the shop, and their words reach neither the browser nor the log", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => undefined);
  const guest = await started({ respond: () => Promise.reject(new RangeError("card 4242")) });
  expect(await guest.say("Hi")).toEqual({
    type: "error",
    code: "failed",
    message: expect.not.stringContaining("4242"),
  });
  expect(log.mock.calls).toEqual([
    [
      "chatHandler:",
      "RangeError. Its message may quote the conversation, so only the option onError gets it.",
    ],
  ]);
  log.mockRestore();
});

test.for([7, "", { id: "ada" }])("an identify that gives %j fails, and makes no guest", async (who) => {
  const onError = vi.fn();
  expect((await browser({ identify: () => who, onError }).request("init", {})).status).toBe(500);
  expect(onError.mock.calls[0][0].message).toContain("identify must give");
});

test("identify can refuse a request", async () => {
  const identify = () => new Response("Slow down", { status: 429 });
  expect((await browser({ identify }).request("init", {})).status).toBe(429);
});

test.for([
  [{ origin: "https://other.example.test" }, 403],
  [{ origin: "null" }, 403],
  [{ origin: "https://blog.shop.example.test", "sec-fetch-site": "same-site" }, 403],
  [{ origin: "https://www.shop.example.test", "sec-fetch-site": "same-site" }, 200],
  [{ origin: "https://behind-a-proxy.example.test", "sec-fetch-site": "same-origin" }, 200],
  [{ "content-type": "text/plain" }, 415],
] as const)("a request with %j gets %i", async ([headers, status]) => {
  const origins = ["https://www.shop.example.test"];
  const response = await browser({ origins }).request("init", { start: false }, headers);
  expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([
    status,
    origins.find((origin) => origin === headers.origin) ?? null,
  ]);
});

test.for(["*", "shop.example.test", `${SHOP}/`])("origins refuses %s", (origin) => {
  expect(() => handlerFor(memory, { origins: [origin] })).toThrow("a scheme and a host");
});

const saying = (fields: object) => ({
  sessionId: "s",
  messages: [{ id: randomUUID(), text: "Hi", ...fields }],
});

test.for([
  ["an unknown route", "constructor", {}, 404, "init"],
  ["broken JSON", "init", "{", 400, "not JSON"],
  ["a customer's id", "init", { customerId: "ada" }, 400, "customerId"],
  ["a session's id", "init", { sessionId: "theirs" }, 400, "sessionId"],
  ["a large page context", "init", { pageContext: "x".repeat(5000) }, 400, "pageContext"],
  ["a huge body", "message", saying({ text: "x".repeat(600_000) }), 413, "bytes"],
  ["long text", "message", saying({ text: "x".repeat(8001) }), 400, "8000"],
  ["blank text", "message", saying({ text: " " }), 400, "text or a file"],
  ["a reply's id", "message", saying({ id: "m:reply:1" }), 400, "messages.0.id"],
  ["a role", "message", saying({ role: "SYSTEM" }), 400, "role"],
  ["a rating of six", "rate", { sessionId: "s", handoffId: "h", rating: 6 }, 400, "rating"],
  ["a vote of its own kind", "vote", { sessionId: "s", messageId: "m", vote: "x" }, 400, "vote"],
] as const)("it refuses %s", async ([, route, body, status, cause]) => {
  const response = await browser().request(route, body);
  expect([response.status, (await response.json()).message]).toEqual([
    status,
    expect.stringContaining(cause),
  ]);
});
