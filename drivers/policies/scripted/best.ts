/** The choice of the highest worth; the first of those that tie. A worth of zero or less is never chosen. */
export function best<Choice>(choices: Iterable<Choice>, worth: (choice: Choice) => number): Choice | undefined {
  let chosen: Choice | undefined;
  let highest = 0;
  for (const choice of choices) {
    const value = worth(choice);
    if (value > highest) [chosen, highest] = [choice, value];
  }
  return chosen;
}
