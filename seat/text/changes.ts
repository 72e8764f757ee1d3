// The text observation as changes to an earlier one. It compares the two texts, not the data behind them, so it never
// leaves out something that the earlier text did not say.
import type { Observation } from '../observation.ts';
import { observationText } from './observation.ts';
import type { TextOptions } from './style.ts';
import { lines, listed, words } from './words.ts';

/** An observation, and how it was written for its reader. */
export interface Shown {
  observation: Observation;
  options?: TextOptions;
  /** All that its reader has been told of the map by then, if that is more than this one text says. */
  tiles?: KnownTiles;
}

/** By place, a tile's terrain and marks. */
export type KnownTiles = ReadonlyMap<string, string>;

/** One unit, city, tile or row. A later entry with the same `key` takes its place. */
export interface Entry {
  key: string;
  /** What its row begins with, such as `Workers road: `. */
  label: string;
  text: string;
}

export interface Part {
  /** Set for a part that stands until it changes. Any other is given whole each time. */
  name: string | undefined;
  heading: string | undefined;
  rows: string[];
}

const LASTING_SECTION =
  /^# (Standings|Cities|Units(?=$|,)|Other units|Standing orders|Foreign cities|Map|Chat|Your notes)/;
const LASTING_LINE = /^(Can research|Known|City sites|More)\b/;
/** What leaves these is still true: it is only out of the window, or old. */
export const NEVER_GONE = ['Map', 'Chat', 'Your notes', 'City sites'];

export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  for (const line of text.split('\n')) {
    const last = parts.at(-1);
    if (line.startsWith('# ')) parts.push({ name: LASTING_SECTION.exec(line)?.[1], heading: line, rows: [] });
    else if (last?.heading && !LASTING_LINE.test(line)) last.rows.push(line);
    else parts.push({ name: LASTING_LINE.exec(line)?.[1], heading: undefined, rows: [line] });
  }
  return parts;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const LISTED_ENTRY = new RegExp(String.raw`(?:;? )?((?:${QUOTED}|[^"])+?)(?=; | \d+@|$)`, 'g');
const KEY = new RegExp(String.raw`^\d+(?=[@ ])|^${QUOTED}@\S+|(?<=^(?:\d\.|DNF) )seat\d`);

function entriesOfRow(row: string): Entry[] {
  const entry = (label: string, text: string): Entry => ({ key: KEY.exec(text)?.[0] ?? label + text, label, text });
  const [, y, tiles] = /^(y\d+ )(.*)/.exec(row) ?? [];
  if (y && tiles) return tiles.split(' ').map((tile) => entry(y, tile));
  const [, ids, shared] = /^((?:\d+ )+)(.*)/.exec(row) ?? [];
  if (ids)
    return ids
      .trim()
      .split(' ')
      .map((id) => entry('', `${id} ${shared}`));
  const [, label = '', list = ''] = /^([^":]+: )(.*)/.exec(row) ?? [];
  if (KEY.test(row) || !label || /^turn\d/.test(row)) return [entry('', row)];
  if (!/^(\d+@|\d+ "|")/.test(list)) return [{ key: label.slice(0, -2), label: '', text: row }];
  return Array.from(list.matchAll(LISTED_ENTRY), ([, text = '']) => entry(label, text));
}

/** The rows that count what was left out say nothing that could change or go. */
export const entriesOf = ({ rows }: Part): Entry[] => rows.filter((row) => !row.startsWith('(')).flatMap(entriesOfRow);

/** The tiles of a run such as `y7 ocean4-6#2`. None for any other entry. */
function tilesOf({ label, text }: Entry): [place: string, tile: string][] {
  const [, y, terrain, first, last = first, marks] = /^y(\d+) (\D+)(\d+)(?:-(\d+))?(.*)/.exec(label + text) ?? [];
  const length = y ? Number(last) - Number(first) + 1 : 0;
  return Array.from({ length }, (_, step) => [`${Number(first) + step},${y}`, `${terrain}${marks}`]);
}

/** What a reader knows of the map once it has also read this text. */
export function tilesAfter(known: KnownTiles | undefined, text: string): KnownTiles {
  const map = partsOf(text).filter(({ name }) => name === 'Map');
  return new Map([...(known ?? []), ...map.flatMap(entriesOf).flatMap(tilesOf)]);
}

/** The observation as a reader would expect it some turns on: only its countdowns have run. */
export function aged(observation: Observation, turns: number): Observation {
  const less = (left: number | null): number | null => left && left - turns;
  return {
    ...observation,
    cities: observation.cities.map((city) => ({
      ...city,
      turns: less(city.turns),
      growth: { ...city.growth, turns: less(city.growth.turns) },
    })),
    foreignCities: observation.foreignCities.map((city) => ({ ...city, age: city.age && city.age + turns })),
    rivals: observation.rivals.map((rival) => ({ ...rival, turnsLeft: rival.turnsLeft && rival.turnsLeft - turns })),
  };
}

const whole = ({ heading, rows }: Part): string => lines(heading, ...rows);

/** A part that is given whole each time need not repeat the key in its heading. */
function withoutKnownKey(part: Part, before: Part[]): Part {
  const isKnown = before.some(({ heading }) => heading === part.heading);
  return isKnown ? { ...part, heading: part.heading?.replace(/ \(.*/, '') } : part;
}

function changesOf(part: Part, earlier: Part | undefined, knownTiles: KnownTiles): string {
  const { name = '', heading } = part;
  if (!earlier) return whole(part);
  if (!heading) return whole(part) === whole(earlier) ? '' : whole(part);
  const [before, now] = [entriesOf(earlier), entriesOf(part)];
  const known = new Set(before.map(({ label, text }) => label + text));
  const kept = new Set(now.map(({ key }) => key));
  const changed = now.filter((entry) => {
    const tiles = name === 'Map' ? tilesOf(entry) : [];
    return tiles.length > 0
      ? tiles.some(([place, tile]) => knownTiles.get(place) !== tile)
      : !known.has(entry.label + entry.text);
  });
  const gone = NEVER_GONE.includes(name) ? [] : before.map(({ key }) => key).filter((key) => !kept.has(key));
  if (changed.length + gone.length === 0) return '';
  const rows = [...Map.groupBy(changed, ({ label }) => label)].map(
    ([label, entries]) => label + entries.map(({ text }) => text).join(label ? (name === 'Map' ? ' ' : '; ') : '\n'),
  );
  // A heading holds the key to its rows, and the warning over chat.
  const note = (heading !== earlier.heading || name === 'Chat') && /\(.*/.exec(heading)?.[0];
  const changes = lines(words(`# ${name}, changes`, note), ...rows, listed('No longer here', gone, '; '));
  return changes.length < whole(part).length ? changes : whole(part);
}

/** What a reader of `earlier` must be told, to know all that the text of `now` says. */
export function changesText(earlier: Shown | undefined, now: Shown): string {
  const text = observationText(now.observation, now.options);
  if (!earlier) return text;
  const since = earlier.observation.turn;
  const earlierText = observationText(aged(earlier.observation, now.observation.turn - since), earlier.options);
  const before = partsOf(earlierText);
  const tiles = earlier.tiles ?? tilesAfter(undefined, earlierText);
  const parts = partsOf(text);
  const [first, ...rest] = parts.map((part) =>
    part.name
      ? changesOf(
          part,
          before.find(({ name }) => name === part.name),
          tiles,
        )
      : whole(withoutKnownKey(part, before)),
  );
  const emptied = before.flatMap(({ name }) =>
    name && !NEVER_GONE.includes(name) && !parts.some((part) => part.name === name) ? name : [],
  );
  return lines(`${first} Changes since turn ${since}.`, listed('Now empty', emptied), ...rest);
}
