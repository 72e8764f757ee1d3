/** Runs tasks one at a time, in the order given. A task that fails does not stop the next. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();

  add<Result>(task: () => Promise<Result>): Promise<Result> {
    const outcome = this.last.then(task);
    this.last = outcome.catch(() => {});
    return outcome;
  }

  /** Resolves once the tasks added so far have ended, however they did. */
  settled(): Promise<unknown> {
    return this.last;
  }
}
