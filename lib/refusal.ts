/** A request that meerkat turns down. The message says what is wrong and what to do. */
export class Refusal extends Error {
  readonly status: number;
  readonly retryAfterSeconds: number | undefined;
  /** Fields of the error body beside `error`. */
  readonly fields: Record<string, unknown>;

  constructor(
    status: number,
    message: string,
    more: { retryAfterSeconds?: number | undefined; fields?: Record<string, unknown> } = {},
  ) {
    super(message);
    this.status = status;
    this.retryAfterSeconds = more.retryAfterSeconds;
    this.fields = more.fields ?? {};
  }
}
