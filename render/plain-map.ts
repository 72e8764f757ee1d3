import { type MapView, NONE, Sight } from '../match/views.ts';
import { wrapX } from '../seat/directions.ts';
import { SEATS, seatColour } from '../seat/seats.ts';
import { type Colour, colour, mix, Raster } from './raster.ts';
import { terrainLook } from './scenery.ts';
import { NIGHT } from './sprites.ts';

const TILE = 6;
const WHITE = colour('#ffffff');
const SEAT_COLOURS = SEATS.map((seat) => colour(seatColour(seat)));

/**
 * The frame that is stored for each turn: a flat square for each tile, with borders, fog, cities and units.
 * It takes a twentieth of the disk space of a video's frame.
 */
export function plainMap(view: MapView): Raster {
  const { width, height, sight, owner, terrain, terrainNames } = view;
  const picture = new Raster({ width: width * TILE, height: height * TILE });
  const terrains = terrainNames.map((name) => terrainLook(name).colour);
  picture.pixels.fill(NIGHT);
  for (let at = 0; at < sight.length; at++) {
    if (sight[at] === Sight.unknown) continue;
    const [x, y, seat] = [at % width, Math.floor(at / width), owner[at] ?? NONE];
    const box = { x: x * TILE, y: y * TILE, width: TILE, height: TILE };
    const land = terrains[terrain[at] ?? NONE] ?? NIGHT;
    const paint = SEAT_COLOURS[seat];
    const tinted = paint ? mix(land, paint, 0.4) : land;
    picture.fill(box, sight[at] === Sight.visible ? tinted : mix(tinted, NIGHT, 0.5));
    if (!paint) continue;
    const edges = [
      [wrapX(x - 1, width), y, { ...box, width: 1 }],
      [wrapX(x + 1, width), y, { ...box, width: 1, x: box.x + TILE - 1 }],
      [x, y - 1, { ...box, height: 1 }],
      [x, y + 1, { ...box, height: 1, y: box.y + TILE - 1 }],
    ] as const;
    for (const [column, row, edge] of edges) {
      const beyond = row * width + column;
      if (sight[beyond] !== Sight.unknown && owner[beyond] !== seat) picture.fill(edge, paint);
    }
  }
  const square = ({ x, y }: { x: number; y: number }, side: number, paint: Colour = NIGHT): void =>
    picture.fill({ x: (x + 0.5) * TILE - side / 2, y: (y + 0.5) * TILE - side / 2, width: side, height: side }, paint);
  for (const unit of view.units) {
    square(unit, 4);
    square(unit, 2, SEAT_COLOURS[unit.seat]);
  }
  for (const city of view.cities) {
    square(city, 8);
    square(city, 6, SEAT_COLOURS[city.seat]);
    square(city, 2, WHITE);
  }
  return picture;
}
