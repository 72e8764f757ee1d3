// A turn's actions: as a numbered list, and as the same numbers on the map.

import type { VNode } from 'preact';
import { counted } from '../../lib/counted.ts';
import { isJsonObject, type JsonObject } from '../../lib/json.ts';
import { type LoggedAction, resultOf, type SeatTurn } from '../../match/seat-log.ts';
import type { MapView } from '../../match/views.ts';
import { type Point, STEPS } from '../../seat/directions.ts';
import { MapFrame } from '../map.tsx';

const SHOWN_LENGTH = 300;

const fieldsOf = (action: unknown): JsonObject => (isJsonObject(action) ? action : {});

/** Where an action starts and where it aims, as far as the seat's view at the turn's opening tells. */
function placesOf(action: unknown, { units, cities }: MapView): { from?: Point | undefined; to?: Point | undefined } {
  const { unit, city, x, y, dir } = fieldsOf(action);
  const from = units.find(({ id }) => id === unit) ?? cities.find(({ id }) => id === city);
  const step = Object.entries(STEPS).find(([name]) => name === String(dir).toUpperCase())?.[1];
  if (typeof x === 'number' && typeof y === 'number') return { from, to: { x, y } };
  return { from, to: from && step && { x: from.x + step.x, y: from.y + step.y } };
}

export function ActionMarks({ actions, view }: { actions: LoggedAction[]; view: MapView }): VNode {
  const map = new MapFrame(view);
  const radius = 0.75 * map.fontSize;
  const marks = actions.flatMap((logged, index) => {
    if (logged.outcome === 'cancelled') return [];
    const { ok } = resultOf(logged);
    const { from, to } = placesOf(logged.action, view);
    const [start, end] = [from && map.centreOf(from), to && map.centreOf(to)];
    const at = start ?? end;
    return at ? [{ at, end, ok, number: index + 1 }] : [];
  });
  // One number to a tile, and a refusal's before any other.
  const numbered = new Map(
    marks
      .toReversed()
      .toSorted((a, b) => Number(b.ok) - Number(a.ok))
      .map((mark) => [`${mark.at.x} ${mark.at.y}`, mark]),
  );
  return (
    <svg
      class="marks"
      viewBox={map.viewBox}
      font-size={0.85 * map.fontSize}
      stroke-width={map.fontSize / 6}
      aria-hidden="true"
    >
      {marks.map(
        ({ at, end, ok }) =>
          end && (
            <g class={ok ? 'done' : 'refused'}>
              <line x1={at.x} y1={at.y} x2={end.x} y2={end.y} />
              <circle cx={end.x} cy={end.y} r={radius / 3} />
            </g>
          ),
      )}
      {[...numbered.values()].map(({ at, ok, number }) => (
        <g class={ok ? 'done' : 'refused'} transform={`translate(${at.x + 4} ${at.y - 4})`}>
          <circle r={radius} />
          <text>{number}</text>
        </g>
      ))}
    </svg>
  );
}

function Action({ logged, view }: { logged: LoggedAction; view: MapView }): VNode {
  const { action } = logged;
  const { ok, error, detail } = resultOf(logged);
  const { type, ...fields } = fieldsOf(action);
  const names: JsonObject = {
    unit: view.units.find(({ id }) => id === fields.unit)?.type,
    city: view.cities.find(({ id }) => id === fields.city)?.name,
  };
  const described = Object.entries(fields).map(
    ([name, value]) =>
      `${Object.hasOwn(names, name) ? (names[name] ?? name) : name} ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const text = typeof type === 'string' ? described.join(', ') : (JSON.stringify(action) ?? '');
  return (
    <li class={ok ? 'done' : 'refused'}>
      {typeof type === 'string' && <code>{type.slice(0, 40)}</code>}{' '}
      <bdi>{text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text}</bdi>
      {(error ?? detail) && (
        <p class={ok ? 'dim' : 'notice'} dir="auto">
          {ok ? detail : `${logged.ok ? 'Prevented as the turn closed' : 'Refused'}: ${error}`}
        </p>
      )}
    </li>
  );
}

export function ActionList({ done: { actions, accepted, illegal }, view }: { done: SeatTurn; view: MapView }): VNode {
  if (actions.length > 0)
    return (
      <ol class="actions">
        {actions.map((logged) => (
          <Action logged={logged} view={view} />
        ))}
      </ol>
    );
  if (accepted + illegal === 0) return <p class="dim">No action.</p>;
  return (
    <p class="dim">{`${counted(accepted, 'action')} taken and ${illegal} refused. The version that played this match kept only their counts.`}</p>
  );
}
