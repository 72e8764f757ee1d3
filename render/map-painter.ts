import { type MapView, Sight } from '../match/views.ts';
import type { Point } from '../seat/directions.ts';
import { type PictureFrame, tileCentre } from '../seat/picture-frame.ts';
import { Ground } from './ground.ts';
import type { Box, Raster } from './raster.ts';
import { burst, cityBadge, emblem, INK, text } from './sprites.ts';

export interface Overlays {
  battles?: readonly Point[];
  /** For a still: no label covers a unit, and this seat's units are labelled with their ids. */
  idsOf?: number | null;
  /** Drawn over the ground, under everything that stands on it. */
  underlay?: () => void;
}

interface Label {
  /** Without one, it only keeps other labels off its box. */
  sprite: Raster | undefined;
  /** The box of the thing that it names. */
  of: Box;
}

/** Where a label may go, best first: below, above, to either side, then askew. */
const PLACES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [0.6, 1],
  [-0.6, 1],
  [0.6, -1],
  [-0.6, -1],
] as const;

const around = ({ x, y }: Point, side: number): Box => ({
  x: x - side / 2,
  y: y - side / 2,
  width: side,
  height: side,
});

/** Labels have a transparent edge, so a slight overlap is none. */
const overlaps = (a: Box, b: Box): boolean =>
  a.x + 2 < b.x + b.width && b.x + 2 < a.x + a.width && a.y + 4 < b.y + b.height && b.y + 4 < a.y + a.height;

/** Paints one view after another into the same frame of a raster. It is handed nothing but those views. */
export class MapPainter {
  private readonly target: Raster;
  private readonly frame: PictureFrame;
  private ground: Ground | undefined;

  constructor(target: Raster, frame: PictureFrame) {
    this.target = target;
    this.frame = frame;
  }

  paint(view: MapView, { battles = [], idsOf, underlay }: Overlays = {}): void {
    const { target, frame } = this;
    this.ground?.update(view);
    this.ground ??= new Ground(frame, view);
    target.paste(this.ground.raster, frame.origin.x, frame.origin.y);
    underlay?.();
    for (const battle of battles) this.place(burst(Math.round(frame.tile * 2.6)), battle);
    const cities = this.paintCities(view);
    const units = this.paintUnits(view, idsOf);
    this.paintLabels([
      ...units.filter(({ garrison }) => !garrison),
      ...cities,
      ...units.filter(({ garrison }) => garrison),
    ]);
  }

  private place(sprite: Raster, tile: Point, shift = 0): Box | undefined {
    const centre = tileCentre(this.frame, tile);
    if (!centre) return undefined;
    this.target.stampCentred(sprite, centre.x + shift, centre.y - shift);
    return around(centre, sprite.width);
  }

  private labelSize(): number {
    return Math.round(Math.max(10, Math.min(15, 6 + this.frame.tile * 0.33)));
  }

  /** The largest first, which gives their names the first choice of place. */
  private paintCities({ cities, sight, width }: MapView): Label[] {
    const { tile } = this.frame;
    return cities
      .toSorted((a, b) => b.size - a.size || a.id - b.id)
      .flatMap((city) => {
        const side = Math.round(Math.min(tile, 10 + tile / 2) * (1.05 + Math.min(city.size, 16) * 0.05));
        const dimmed = sight[city.y * width + city.x] !== Sight.visible;
        const of = this.place(cityBadge(city, side, dimmed), city);
        const size = this.labelSize() + (city.size >= 8 ? 2 : 0);
        const style = { size, bold: true, halo: true, maxWidth: size * 10, colour: dimmed ? INK.dim : INK.text };
        return of ? [{ of, sprite: text(city.name, style) }] : [];
      });
  }

  /** One emblem to a tile, doubled for a stack. A garrison sits on its city's shoulder. */
  private paintUnits(
    { units, cities, owner, width }: MapView,
    idsOf: Overlays['idsOf'],
  ): (Label & { garrison: boolean })[] {
    const { tile } = this.frame;
    const cityTiles = new Set(cities.map(({ x, y }) => y * width + x));
    const stacks = Map.groupBy(
      units.toSorted((a, b) => a.id - b.id),
      ({ x, y }) => y * width + x,
    );
    return [...stacks].flatMap(([at, stack]) => {
      const top = stack.find(({ military }) => military) ?? stack[0];
      if (!top) return [];
      const garrison = cityTiles.has(at);
      const sprite = emblem(top.seat, Math.round(Math.min(tile, 8 + tile / 2) * (garrison ? 0.6 : 0.85)), top.military);
      if (stack.length > 1 && !garrison) this.place(sprite, top, tile * 0.14);
      this.place(sprite, top, garrison ? tile * 0.42 : 0);

      const ids = stack.filter(({ seat }) => seat === idsOf).map(({ id }) => id);
      const centre = tileCentre(this.frame, top);
      // In a video, names would jump about if they dodged every unit, so they dodge only those away from home.
      if (!centre || (idsOf === undefined && owner[at] === top.seat)) return [];
      const words = ids.length > 2 ? `${ids[0]} +${ids.length - 1}` : ids.join(',');
      const style = { size: this.labelSize() - 1, bold: true, halo: true, colour: '#fff3bf' };
      return [
        { garrison, sprite: words ? text(words, style) : undefined, of: around(centre, tile * (garrison ? 1 : 0.7)) },
      ];
    });
  }

  /** A label with no free place is left out. */
  private paintLabels(labels: Label[]): void {
    const { origin, columns, rows, tile } = this.frame;
    const taken = labels.map(({ of }) => of);
    for (const { sprite, of } of labels) {
      if (!sprite) continue;
      const { width, height } = sprite;
      const free = PLACES.values()
        .map(([dx, dy]) => {
          const x = of.x + (of.width - width + dx * (of.width + width - 2)) / 2;
          const y = of.y + (of.height - height + dy * (of.height + height - 8)) / 2;
          return {
            x: Math.max(origin.x, Math.min(origin.x + columns * tile - width, x)),
            y: Math.max(origin.y, Math.min(origin.y + rows * tile - height, y)),
            width,
            height,
          };
        })
        .find((box) => !taken.some((other) => overlaps(box, other)));
      if (!free) continue;
      taken.push(free);
      this.target.stamp(sprite, free.x, free.y);
    }
  }
}
