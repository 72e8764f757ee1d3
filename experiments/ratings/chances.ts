/** How one entry finishes against another in a match: chances that sum to 1, or counts of matches. */
export interface HeadToHead {
  ahead: number;
  level: number;
  behind: number;
}

const [FIRST, SECOND] = [1, 2];

/**
 * The exact chances of a field's first seat against its second, in the model of plackett-luce.ts. With ties they
 * depend on the other seats too. A set of seats is a bit mask.
 */
export function chancesIn(strengths: readonly number[], ties: ReadonlyMap<number, number>): HeadToHead {
  const everyone = 2 ** strengths.length - 1;
  const weights = Array.from({ length: everyone + 1 }, (_, set) => {
    const members = strengths.filter((_, seat) => set & (1 << seat));
    const prevalence = members.length === 1 ? 0 : ties.get(members.length);
    return prevalence === undefined ? 0 : Math.exp(prevalence + members.reduce((a, b) => a + b) / members.length);
  });
  const chances = { ahead: 0, level: 0, behind: 0 };
  // By the set that remains, the chance of getting there with neither of the two placed yet.
  const reached = new Float64Array(everyone + 1).fill(1, everyone);
  for (let left = everyone; left > 0; left -= 4) {
    const choices: number[] = [];
    for (let set = left; set > 0; set = (set - 1) & left) choices.push(set);
    const total = choices.reduce((sum, set) => sum + (weights[set] ?? 0), 0);
    for (const set of choices) {
      const chance = ((reached[left] ?? 0) * (weights[set] ?? 0)) / total;
      if (set & FIRST) chances[set & SECOND ? 'level' : 'ahead'] += chance;
      else if (set & SECOND) chances.behind += chance;
      else reached[left - set] = (reached[left - set] ?? 0) + chance;
    }
  }
  return chances;
}
