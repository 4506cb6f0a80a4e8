export interface RuntimeData {
  readonly moduleUrl: string;
  readonly exportName: string;
  /** The fields of the handler's context that are the same on every call. */
  readonly context: Readonly<Record<string, string>>;
}

export interface Invocation {
  readonly payload: string;
  readonly awsRequestId: string;
  readonly deadline: number;
}

export type RuntimeMessage =
  | { readonly kind: "ready" }
  | { readonly kind: "result"; readonly payload: string }
  | { readonly kind: "error"; readonly name: string; readonly message: string };

/** What a worker thread runs. It is text so that it works the same from source and from a bundle. */
export const RUNTIME = `
const { parentPort, workerData } = require("node:worker_threads");

import(workerData.moduleUrl).then((module) => {
  const handler = module[workerData.exportName] ?? module.default?.[workerData.exportName];
  if (typeof handler !== "function") throw new Error("The bundle does not export " + workerData.exportName);

  parentPort.on("message", async ({ payload, awsRequestId, deadline }) => {
    const getRemainingTimeInMillis = () => Math.max(0, deadline - Date.now());
    try {
      const result = await handler(JSON.parse(payload), { ...workerData.context, awsRequestId, getRemainingTimeInMillis });
      parentPort.postMessage({ kind: "result", payload: JSON.stringify(result) ?? "null" });
    } catch (error) {
      parentPort.postMessage({ kind: "error", name: String(error?.name ?? "Error"), message: String(error?.message ?? error) });
    }
  });
  parentPort.postMessage({ kind: "ready" });
});
`;
