/** Whether a text holds every word of a search, in any letter case. The server and the browser both search so. */
export function holdsEveryWord(text: string, search: string): boolean {
  const lowered = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lowered.includes(word));
}
