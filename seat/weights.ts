/** How much an event matters. An `echo` only repeats what the observation shows anyway. */
export const Weight = { echo: 0, routine: 1, product: 2, news: 3, loss: 4, grave: 5 } as const;
