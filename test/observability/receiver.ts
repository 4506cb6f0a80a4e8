import { createSocket } from "node:dgram";
import { once } from "node:events";

export const TRACE_ID = "1-5759e988-bd862e3fe1be46a994272793";
export const SEGMENT_ID = "53995c3f42cd8ad8";

/** Stands in, on loopback, for the X-Ray receiver that Lambda runs beside a traced function. */
export async function startReceiver() {
  const packets: string[] = [];
  const socket = createSocket({ type: "udp4", recvBufferSize: 4_000_000 });
  socket.on("message", (packet) => packets.push(packet.toString()));
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return {
    packets,
    spans: () => packets.map((packet) => JSON.parse(packet.split("\n")[1])),
    /** What Lambda sets for an invocation. */
    environment: (sampled = 1) => ({
      AWS_XRAY_DAEMON_ADDRESS: `127.0.0.1:${socket.address().port}`,
      _X_AMZN_TRACE_ID: `Root=${TRACE_ID};Parent=${SEGMENT_ID};Sampled=${sampled};Lineage=1:a87bd80c:0`,
    }),
    stop: () => void socket.close(),
  };
}
