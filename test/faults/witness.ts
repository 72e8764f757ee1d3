import assert from 'node:assert/strict';
import { POLICIES } from '../../drivers/policies/index.ts';
import { readJournal } from '../../engine-image/barrier/journal.ts';
import { meerkat } from '../support/server.ts';

/**
 * Plays a seat with the scripted policy, and says a different word in each move. It gives every move that was
 * acknowledged, as `{word, turn, actions, results}`, and tells `onMove` of each as it is.
 */
export async function playAsWitness(client, onMove = () => {}) {
  const moves = [];
  for (;;) {
    const observation = await client.observe({ wait: 60 });
    const { turn, turnOpen, done, alive, seat } = observation;
    if (done || !alive) return moves;
    if (!turnOpen) continue;
    const word = `move ${moves.length} of seat ${seat}`;
    const round = moves.filter((move) => move.turn === turn).length;
    const actions = [{ type: 'say', text: word }, ...POLICIES.scripted(observation, round)];
    const { results } = await client.move({ turn, actions });
    moves.push({ word, turn, actions, results });
    onMove();
  }
}

/** What a seat was told, in the form of `recorded`. */
function acknowledged(moves) {
  const outcomes = moves.flatMap(({ turn, actions, results }) =>
    actions.map(({ type }, index) => ({ turn, type, ok: results[index].ok })),
  );
  const taken = outcomes.filter(({ ok, type }) => ok && !['say', 'end_turn'].includes(type));
  const words = moves.map(({ turn, word }) => [turn, word]);
  return {
    journalled: words,
    said: words,
    actions: taken.length,
    illegal: outcomes.filter(({ ok }) => !ok).length,
    foundings: taken.filter(({ type }) => type === 'found_city').map(({ turn }) => turn),
  };
}

const journalOf = async (directory) => (await readJournal(directory)).entries;

/** What a finished match holds of one seat's moves: in its journal, its story, its scoreboard and its world. */
async function recorded(directory, seat) {
  const records = await Promise.all((await directory.recordedTurns()).map((turn) => directory.record(turn)));
  const moves = (await journalOf(directory)).filter((entry) => entry.type === 'move' && entry.seat === seat);
  const { actions, illegal } = (await directory.scoreboard()).rank.find((row) => row.seat === seat);
  return {
    journalled: moves.map(({ turn, chat }) => [turn, chat?.[0].text]),
    said: records.flatMap(({ chat }) => chat.filter(({ from }) => from === seat).map(({ turn, text }) => [turn, text])),
    actions,
    illegal,
    foundings: records
      .flatMap(({ events }) => events)
      .filter((event) => event.kind === 'city_founded' && event.seat === seat)
      .map(({ turn }) => turn),
  };
}

/** Throws unless the match came through whole. `witnessed` has the moves of each seat that a witness played. */
export async function audit(directory, scoreboard, witnessed) {
  assert.equal(scoreboard.phase, 'Finished', scoreboard.error);
  assert.deepEqual(
    scoreboard.rank.filter(({ dnf }) => dnf),
    [],
  );
  for (const [seat, moves] of witnessed.entries()) {
    if (moves) assert.deepEqual(await recorded(directory, seat), acknowledged(moves));
  }
  // A killed driver takes what it was told with it, but each of its moves has a key.
  const keys = (await journalOf(directory)).flatMap(({ repeat }) => repeat?.key ?? []);
  assert.equal(new Set(keys).size, keys.length);
  const { code, stderr } = await meerkat(['verify', directory.root]);
  assert.equal(code, 0, stderr);
}
