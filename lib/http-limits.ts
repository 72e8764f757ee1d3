/** What any caller of a meerkat server is held to. */
export const HTTP_LIMITS = {
  bodyBytes: 256 * 1024,
  bodyNesting: 16,
  requestsPerSecond: 500,
  requestBurst: 2000,
  /** The longest that a request may ask to be held. */
  waitSeconds: 60,
} as const;
