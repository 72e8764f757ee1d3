/** The engine died or stopped making sense. A fresh one may do better. */
export class EngineLost extends Error {
  constructor(cause: string) {
    super(`the engine was lost: ${cause}`);
  }
}

/** The match cannot go on, and restarting the engine would not help. */
export class Unplayable extends Error {}
