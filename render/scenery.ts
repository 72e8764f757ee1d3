import type { SKRSContext2D } from '@napi-rs/canvas';
import { terrainColour } from '../match/recap/terrain.ts';
import { type Colour, colour, type Raster } from './raster.ts';
import { fillPath, icon, strokePath } from './sprites.ts';

type Drawing = (pen: SKRSContext2D) => void;

export interface TerrainLook {
  colour: Colour;
  water?: boolean;
  relief?: Drawing;
}

/** Draws one shape at each of several places. */
function scattered(places: [number, number][], draw: Drawing): Drawing {
  return (pen) => {
    for (const [x, y] of places) {
      pen.save();
      pen.translate(x, y);
      draw(pen);
      pen.restore();
    }
  };
}

const GROVE: [number, number][] = [
  [1, -3.5],
  [-4.5, 1.5],
  [4.2, 3.8],
];
const PAIR: [number, number][] = [
  [-3, -3],
  [3, 4],
];

const conifers = scattered(GROVE, (pen) => {
  fillPath(pen, 'M0 -5L3.6 4H-3.6Z', '#3c7549');
  fillPath(pen, 'M0 -5L3.6 4H0Z', '#285639');
});
const canopy = scattered(GROVE, (pen) => {
  fillPath(pen, 'M-4 0.6a4 4 0 1 0 0 -0.01Z', '#1f5c45');
  fillPath(pen, 'M-3.7 -0.2a3.1 3.1 0 1 0 0 -0.01Z', '#36835a');
});
const knolls = scattered(PAIR, (pen) => {
  fillPath(pen, 'M-6 2.5Q0 -8 6 2.5Z', '#b5b27c');
  fillPath(pen, 'M0 -2.75Q3 -2.75 6 2.5H1.5Q2 -1 0 -2.75Z', '#7f8151');
});
const peak: Drawing = (pen) => {
  fillPath(pen, 'M-9 7L-1 -8.5L3 -1.5L4.8 -3.5L9 7Z', '#b1a999');
  fillPath(pen, 'M-1 -8.5L3 -1.5L4.8 -3.5L9 7H1.5L-1.5 -1Z', '#6b665f');
  fillPath(pen, 'M-1 -8.5L1.6 -4L-0.8 -2.6L-2 -4L-3.8 -3Z', '#f4f4f0');
};
const marks = (path: string, paint: string): Drawing => scattered(PAIR, (pen) => strokePath(pen, path, paint, 0.9));

const LOOKS: Record<string, Omit<TerrainLook, 'colour'>> = {
  'Deep Ocean': { water: true },
  Ocean: { water: true },
  Lake: { water: true },
  Tundra: { relief: marks('M-2 0h0.1M1.5 -1h0.1M1 1.5h0.1', '#7b877c') },
  Desert: { relief: marks('M-3.5 1Q-1 -2 1 0T3.5 0.5', '#bda46c') },
  Forest: { relief: conifers },
  Jungle: { relief: canopy },
  Swamp: { relief: marks('M-3 1.5H3M0 1V-2.5M-1.2 1L-2 -1.3M1.2 1L2 -1.3', '#3c5f58') },
  Hills: { relief: knolls },
  Mountains: { relief: peak },
};
const looks = new Map<string | undefined, TerrainLook>();

export function terrainLook(name: string | undefined): TerrainLook {
  return looks.getOrInsertComputed(name, () => ({ ...LOOKS[name ?? ''], colour: colour(terrainColour(name)) }));
}

/** Trees, hills or peaks, shifted up or down so that a forest is no wallpaper. */
export function relief(terrain: string, raised: boolean, side: number): Raster | undefined {
  const draw = terrainLook(terrain).relief;
  return (
    draw &&
    icon(`${terrain} ${raised}`, side, (pen) => {
      pen.translate(0, raised ? -1 : 1);
      draw(pen);
    })
  );
}

/** The steps to a tile's neighbours. The first four share an edge with it. */
export const AROUND: readonly (readonly [number, number])[] = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];

const WAYS = {
  River: { paint: '#3f8fc0', width: 2.8 },
  Road: { paint: '#6b4f2fb0', width: 1.2 },
  Railroad: { paint: '#2a2623', width: 1.6 },
};
export type Way = keyof typeof WAYS;

/** A river or road that leaves its tile towards each neighbour whose bit is set in `links`. */
export function way(kind: Way, links: number, side: number): Raster {
  return icon(`${kind} ${links}`, side, (pen) => {
    const ends = AROUND.filter((_, bit) => links & (1 << bit)).map(([dx, dy]) => `${dx * 10} ${dy * 10}`);
    const spokes = ends.map((end) => `M0 0L${end}`).join('') || 'M-3 0H3';
    strokePath(pen, ends.length === 2 ? `M${ends[0]}Q0 0 ${ends[1]}` : spokes, WAYS[kind].paint, WAYS[kind].width);
  });
}

const furrows: Drawing = (pen) => strokePath(pen, 'M-6 -2L-2 -6M-6 3L3 -6M-3 6L6 -3M2 6L6 2', '#3f6f4a70', 1);
const pit: Drawing = (pen) => fillPath(pen, 'M-8 8V5a2.5 2.5 0 0 1 5 0V8Z', '#2a2623');
const stain: Drawing = (pen) => strokePath(pen, 'M-4 -3h0.1M3 -1h0.1M-1 4h0.1', '#3b2a45c0', 5);
const ramparts: Drawing = (pen) => strokePath(pen, 'M-7.5 -7.5H7.5V7.5H-7.5Z', '#4a4238', 1.6);

const WORKS: Record<string, Drawing> = {
  Irrigation: furrows,
  Mine: pit,
  'Oil Well': pit,
  Pollution: stain,
  Fallout: stain,
  Fortress: ramparts,
  Airbase: ramparts,
  Ruins: (pen) => strokePath(pen, 'M-5 5H5M-3.5 5V-3M0 5V1M3.5 5V-1', '#3d3833', 1.8),
};

/** Undefined for an extra that has no picture. */
export function work(extra: string, side: number): Raster | undefined {
  const draw = WORKS[extra];
  return draw && icon(extra, side, draw);
}

export function resourceMark(side: number): Raster {
  return icon('resource', side, (pen) => {
    const sparkle = 'M6 -9Q6.4 -6.4 9 -6Q6.4 -5.6 6 -3Q5.6 -5.6 3 -6Q5.6 -6.4 6 -9Z';
    strokePath(pen, sparkle, '#4a3a10', 0.9);
    fillPath(pen, sparkle, '#ffe9a3');
  });
}
