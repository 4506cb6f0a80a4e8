/** Runs inside the command. Live heap is what a full collection leaves. */
const METER = `
  let liveHeap = 0;
  setInterval(() => { gc(); liveHeap = Math.max(liveHeap, process.memoryUsage().heapUsed); }, 1000).unref();
  process.on("exit", () => console.error(JSON.stringify({ liveHeap, rss: process.resourceUsage().maxRSS * 1024 })));`;

/** The environment in which a command ends by printing `{ liveHeap, rss }` to standard error. */
export const MEMORY_METER = {
  NODE_OPTIONS: `--expose-gc --import=data:text/javascript,${encodeURIComponent(METER)}`,
};

export const megabytes = (bytes: number) => Number((bytes / 1e6).toFixed(1));
