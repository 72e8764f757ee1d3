export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 6).toWellFormed()} [cut]` : text;
