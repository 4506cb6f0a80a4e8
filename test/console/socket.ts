import type { Page, WebSocketRoute } from "playwright-core";

// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Frame = any;

/** Stands between a page and its WebSocket, to cut it and to tamper with the events on it. */
export async function tapSocket(page: Page) {
  const open = new Set<WebSocketRoute>();
  let isCut = false;
  let onComplete: (frame: Frame) => void;
  const tap = {
    /** Resolves once the server has confirmed the end of a subscription. */
    unsubscribed: new Promise((resolve) => (onComplete = resolve)),
    connections: 0,
    /** Gives the frames to deliver in place of an event's. */
    tamper: (frame: Frame): Frame[] => [frame],
    deliver(frames: Frame[]) {
      for (const frame of frames) [...open].at(-1)!.send(JSON.stringify(frame));
    },
    async cut() {
      isCut = true;
      await Promise.all([...open].map((socket) => socket.close({ code: 1001 })));
      open.clear();
    },
    restore: () => void (isCut = false),
  };
  await page.routeWebSocket(/realtime/, async (socket) => {
    if (isCut) return socket.close({ code: 1001 });
    tap.connections += 1;
    open.add(socket);
    socket.connectToServer().onMessage((message) => {
      const frame = JSON.parse(String(message));
      if (frame.type === "complete") onComplete(frame);
      for (const each of frame.type === "data" ? tap.tamper(frame) : [frame])
        socket.send(JSON.stringify(each));
    });
  });
  return tap;
}
