export function sealedManual(): string {
  return `## Sealed turns

Every seat decides on the world as the turn opened, so speed gains nothing. An action is checked against what you know and stored, and nothing changes until all seats have ended the turn. Then each seat's orders are carried out, in the order of seats that you are shown; chat and offers arrive then too. So send the whole turn, with \`end_turn\`, as one move. The next observation gives the outcomes. An order that events prevented is not illegal.

- A unit's orders in one move follow one another: \`goto\`, then \`attack\` or \`found_city\` if it has moves left. A later move replaces them, and likewise a city's production, research, rates or an offer.
- Tell several units to \`attack\` one city: they fight in turn, the first that can takes it once it is empty, and the rest stay. An attack follows a target that steps aside, if the odds are no worse.`;
}
