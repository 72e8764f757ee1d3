// One view of the map as SVG. It needs no painter, so anyone who may see a match may ask for it.

import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { emblemPath } from '../match/recap/emblems.ts';
import { terrainColour } from '../match/recap/terrain.ts';
import { type MapView, NONE, Sight } from '../match/views.ts';
import { type Point, wrapX } from '../seat/directions.ts';
import { type PictureFrame, pictureFrame, tileCentre } from '../seat/picture-frame.ts';
import { SEATS, seatColour } from '../seat/seats.ts';

const TILE = 10;
const NIGHT = '#0b1018';

/** The part of a map that is drawn: what the view knows, with room for coordinates above and to the left. */
export class MapFrame {
  readonly viewBox: string;
  readonly frame: PictureFrame;
  /** Of text, so that it stays readable however many tiles are shown. */
  readonly fontSize: number;

  constructor(view: MapView) {
    const isKnown = (x: number, y: number): boolean => view.sight[y * view.width + x] !== Sight.unknown;
    this.frame = { ...pictureFrame(view, isKnown, view), tile: TILE, origin: { x: 0, y: 0 } };
    const { columns, rows } = this.frame;
    this.fontSize = Math.max(columns, (4 * rows) / 3, 16) / 5;
    const margin = 1.6 * this.fontSize;
    this.viewBox = [-margin, -margin, columns * TILE + margin, rows * TILE + margin].map(Math.round).join(' ');
  }

  centreOf = (tile: Point): Point | undefined => tileCentre(this.frame, tile);

  /** The index in the view's layers of the tile in this column and row. */
  at(column: number, row: number): number {
    const { first, mapWidth } = this.frame;
    return (first.y + row) * mapWidth + wrapX(first.x + column, mapWidth);
  }
}

/** By colour, a path over the tiles that have it. Runs in a row are joined, which keeps the file small. */
function areas(map: MapFrame, colourAt: (at: number) => string | false | undefined): VNode[] {
  const paths = new Map<string, string>();
  const { columns, rows } = map.frame;
  for (let row = 0; row < rows; row++) {
    for (let start = 0, end = 1; start < columns; start = end++) {
      const colour = colourAt(map.at(start, row));
      while (end < columns && colourAt(map.at(end, row)) === colour) end++;
      if (colour) paths.set(colour, `${paths.get(colour) ?? ''}M${start} ${row}h${end - start}v1H${start}z`);
    }
  }
  return [...paths].map(([colour, path]) => <path fill={colour} d={path} />);
}

function Borders({ map, view: { owner, sight } }: { map: MapFrame; view: MapView }): VNode[] {
  const paths = SEATS.map(() => '');
  for (let row = 0; row < map.frame.rows; row++) {
    for (let column = 0; column < map.frame.columns; column++) {
      const seat = owner[map.at(column, row)] ?? NONE;
      if (seat === NONE || sight[map.at(column, row)] === Sight.unknown) continue;
      const edges = [
        [0, -1, `M${column} ${row}.1h1`],
        [0, 1, `M${column} ${row}.9h1`],
        [-1, 0, `M${column}.1 ${row}v1`],
        [1, 0, `M${column}.9 ${row}v1`],
      ] as const;
      for (const [dx, dy, edge] of edges) {
        const beyond = map.at(column + dx, row + dy);
        if (sight[beyond] !== Sight.unknown && owner[beyond] !== seat) paths[seat] += edge;
      }
    }
  }
  // An empty attribute would be written without quotes, which SVG does not allow.
  return paths.flatMap((path, seat) => (path ? <path d={path} stroke={seatColour(seat)} stroke-width={0.14} /> : []));
}

function Coordinates({ map: { frame, fontSize } }: { map: MapFrame }): VNode {
  const step = [1, 2, 5].find((tiles) => tiles * TILE >= 2.2 * fontSize) ?? 10;
  const labels = (count: number, valueAt: (index: number) => number, place: (middle: number) => Point): VNode[] =>
    Array.from({ length: count }, (_, index) => index)
      .filter((index) => valueAt(index) % step === 0)
      .map((index) => <text {...place((index + 0.5) * TILE)}>{valueAt(index)}</text>);
  const outside = -Math.round(0.8 * fontSize);
  return (
    <g fill="#9aa8bc">
      {labels(
        frame.columns,
        (column) => wrapX(frame.first.x + column, frame.mapWidth),
        (x) => ({ x, y: outside }),
      )}
      {labels(
        frame.rows,
        (row) => frame.first.y + row,
        (y) => ({ x: outside, y }),
      )}
    </g>
  );
}

function Pieces({ map, view: { units, cities } }: { map: MapFrame; view: MapView }): VNode {
  const stacks = new Map(
    units.toSorted((a, b) => Number(a.military) - Number(b.military)).map((unit) => [`${unit.x} ${unit.y}`, unit]),
  );
  const placed = <Thing extends Point>(things: Thing[]) =>
    things.flatMap((thing) => {
      const centre = map.centreOf(thing);
      return centre ? [{ ...thing, ...centre }] : [];
    });
  return (
    <g stroke={NIGHT} paint-order="stroke">
      {placed([...stacks.values()]).map(({ seat, military, x, y }) => (
        <use
          href={`#seat${seat}`}
          x={x}
          y={y}
          {...(military ? { fill: seatColour(seat) } : { fill: NIGHT, stroke: seatColour(seat) })}
        />
      ))}
      {placed(cities).map(({ seat, size, x, y }) => [
        <circle cx={x} cy={y} r={5.5} fill={seatColour(seat)} />,
        <text x={x} y={y} font-size={7} font-weight="bold" fill="#fff" stroke-width={1.4}>
          {size}
        </text>,
      ])}
      {map.fontSize <= 9 &&
        placed(cities).map(({ name, x, y }) => (
          <text x={x} y={y + 6 + map.fontSize / 2} fill="#fff" stroke-width={map.fontSize / 4}>
            {name.replace(/\p{C}/gu, ' ')}
          </text>
        ))}
    </g>
  );
}

export function mapSvg(view: MapView): string {
  const { sight, terrain, terrainNames, owner } = view;
  const map = new MapFrame(view);
  const isKnown = (at: number): boolean => sight[at] !== Sight.unknown;
  return renderToString(
    <svg
      xmlns="http://www.w3.org/2000/svg"
      viewBox={map.viewBox}
      font-family="system-ui, sans-serif"
      font-size={map.fontSize}
      text-anchor="middle"
      dominant-baseline="central"
    >
      <title>Map</title>
      <defs>
        {SEATS.map((seat) => (
          <path
            id={`seat${seat}`}
            d={emblemPath(seat)}
            transform="scale(.27)"
            stroke-width={6}
            stroke-linejoin="round"
          />
        ))}
      </defs>
      <g transform={`scale(${TILE})`} shape-rendering="crispEdges">
        {areas(map, (at) => isKnown(at) && terrainColour(terrainNames[terrain[at] ?? NONE]))}
        <g opacity={0.12}>{areas(map, (at) => isKnown(at) && owner[at] !== NONE && seatColour(owner[at] ?? NONE))}</g>
        <Borders map={map} view={view} />
        <g opacity={0.5}>{areas(map, (at) => sight[at] === Sight.remembered && NIGHT)}</g>
      </g>
      <Pieces map={map} view={view} />
      <Coordinates map={map} />
    </svg>,
  );
}
