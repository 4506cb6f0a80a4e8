import { Agent, createServer, request } from "node:http";
import type { Socket } from "node:net";
import { listen } from "../../support/listen.js";
import { portOf, relayUpgrade } from "../../support/relay.js";

/** Each is asked once for every chance to strike. */
export interface FrontFaults {
  /** Before the request is passed on. */
  dropsSocket?(): boolean;
  /** After the request has been carried out. */
  losesReply(): boolean;
  /** For each piece of data on its way to a WebSocket, which is lost with the connection. */
  dropsWebSocket?(): boolean;
}

/** An unreliable network: one loopback address that stays the same while its target restarts. */
export async function startFront(target: () => string, faults: FrontFaults) {
  const agent = new Agent({ keepAlive: true });
  const portNow = () => portOf(target());

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    const cut = () => void outgoing.destroy();
    if (faults.dropsSocket?.()) return cut();
    const { method, url: path, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port: portNow(), method, path, headers, agent }, (reply) => {
      reply.on("error", cut);
      if (faults.losesReply()) reply.resume().on("end", cut);
      else reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers));
    });
    incoming.on("error", () => onward.destroy()).pipe(onward.on("error", cut));
  });

  server.on("upgrade", (incoming, socket: Socket) => {
    const onward = relayUpgrade(portNow(), incoming);
    const cut = () => [socket, onward].forEach((end) => end.destroy());
    for (const end of [socket, onward]) end.on("error", cut).on("close", cut);
    socket.pipe(onward).on("data", (data) => (faults.dropsWebSocket?.() ? cut() : socket.write(data)));
  });

  const { endpoint, stop } = await listen(server);
  return { endpoint, stop: () => stop().then(() => agent.destroy()) };
}
