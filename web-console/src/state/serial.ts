/** Runs tasks one at a time, in order. */
export class Serial {
  private last: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Map<string, Promise<void>>();

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(task);
    this.last = result.catch(() => undefined);
    return result;
  }

  /** Joins a task of this name that has not started yet, so a burst of requests costs one more run. */
  coalesce(name: string, task: () => Promise<void>): Promise<void> {
    const result =
      this.waiting.get(name) ??
      this.run(() => {
        this.waiting.delete(name);
        return task();
      });
    this.waiting.set(name, result);
    return result;
  }
}
