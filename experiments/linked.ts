/** Splits the members of some sets into groups, so that a chain of shared sets leads between any two of a group. */
export function linkedGroups<Member>(sets: readonly (readonly Member[])[]): Member[][] {
  const groupOf = new Map<Member, Member[]>();
  for (const set of sets) {
    const [largest, ...others] = [...new Set(set.map((member) => groupOf.get(member) ?? [member]))].sort(
      (a, b) => b.length - a.length,
    );
    if (!largest) continue;
    const joining = others.flat().filter((member) => !largest.includes(member));
    largest.push(...new Set(joining));
    for (const member of [...set, ...joining]) groupOf.set(member, largest);
  }
  return [...new Set(groupOf.values())];
}
