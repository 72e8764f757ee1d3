/** A value whose changes can be waited for. */
export class Watched<Value> {
  value: Value;
  private readonly waiters = new Set<() => void>();

  constructor(value: Value) {
    this.value = value;
  }

  set(value: Value): void {
    this.value = value;
    for (const check of this.waiters) check();
  }

  /** Resolves once `holds`, after `seconds`, or when `caller` closes: whichever comes first. */
  until(holds: (value: Value) => boolean, seconds: number, caller: NodeJS.EventEmitter): Promise<void> | undefined {
    if (seconds <= 0 || holds(this.value)) return undefined;
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.waiters.delete(check);
        caller.off('close', finish);
        resolve();
      };
      const check = (): void => {
        if (holds(this.value)) finish();
      };
      const timer = setTimeout(finish, seconds * 1000);
      this.waiters.add(check);
      caller.once('close', finish);
    });
  }
}
