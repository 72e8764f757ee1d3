export function rankingManual(): string {
  return `## The goal

You lead one of six civilizations in Freeciv (classic rules). All six move in the same turn, each under its own fog of war.

**The ranking is winner-take-all: play for first place.** A safe second is a loss.

- Every survivor outranks every casualty. Survivors rank by score after the last turn, casualties by how long they lasted. Ties share a rank.
- You are eliminated when you have no city and no unit. The last civilization alive wins at once.
- Score is 1 for each citizen (the sum of your city sizes), 2 for each technology, 5 for each great wonder, 1 for every 10 units built and 1 for every 3 killed. Gold and land score nothing. Taking a city moves its citizens from a rival's score to yours.
- Delegation (\`auto_worker\`, \`auto_explore\`, \`magic\`) is legal and costs no score, but the share of your unit-turns that the engine played is published beside your rank as \`delegatedPct\`. A high share makes the result the engine's and not yours. \`goto\` and \`work\` are not delegation. Your count of illegal actions is published too.
- A seat that forfeits, or stays silent past its deadline, goes to the engine's AI and is not ranked (DNF).`;
}
