import type { MapView } from '../../core/match/views.ts';
import { type PictureFrame, type Point, tileCentre } from '../../core/seat/picture-frame.ts';
import { Ground } from './ground.ts';
import type { Box, Raster } from './raster.ts';
import { burst, cityBadge, emblem, text } from './sprites.ts';

export interface Overlays {
  battles?: readonly Point[];
  /** The seat whose units are labelled with their ids. */
  idsOf?: number | null;
  /** Drawn over the ground, under everything that stands on it. */
  underlay?: () => void;
}

interface Label {
  sprite: Raster;
  /** The box of the thing that it names. */
  of: Box;
}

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
    this.paintLabels([...units, ...cities]);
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
  private paintCities({ cities }: MapView): Label[] {
    const { tile } = this.frame;
    return cities
      .toSorted((a, b) => b.size - a.size || a.id - b.id)
      .flatMap((city) => {
        const side = Math.round(Math.min(tile, 10 + tile / 2) * (1.05 + Math.min(city.size, 16) * 0.05));
        const of = this.place(cityBadge(city, side), city);
        const size = this.labelSize() + (city.size >= 8 ? 2 : 0);
        return of ? [{ of, sprite: text(city.name, { size, bold: true, halo: true, maxWidth: size * 10 }) }] : [];
      });
  }

  /** One emblem to a tile, doubled for a stack. A garrison sits on its city's shoulder. */
  private paintUnits({ units, cities, width }: MapView, idsOf: Overlays['idsOf']): Label[] {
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
      if (!centre || ids.length === 0) return [];
      const words = ids.length > 2 ? `${ids[0]} +${ids.length - 1}` : ids.join(' ');
      const label = text(words, { size: this.labelSize() - 1, bold: true, halo: true, colour: '#fff3bf' });
      return [{ sprite: label, of: around(centre, tile * (garrison ? 1 : 0.7)) }];
    });
  }

  /** Each goes below, above or beside what it names; one with no free place is left out. */
  private paintLabels(labels: Label[]): void {
    const { origin, columns, rows, tile } = this.frame;
    const taken = labels.map(({ of }) => of);
    for (const { sprite, of } of labels) {
      const { width, height } = sprite;
      const [x, y] = [of.x + (of.width - width) / 2, of.y + (of.height - height) / 2];
      const free = [
        { x, y: of.y + of.height - 4 },
        { x, y: of.y - height + 3 },
        { x: of.x + of.width - 1, y },
        { x: of.x - width + 1, y },
      ]
        .map((corner) => ({
          x: Math.max(origin.x, Math.min(origin.x + columns * tile - width, corner.x)),
          y: Math.max(origin.y, Math.min(origin.y + rows * tile - height, corner.y)),
          width,
          height,
        }))
        .find((box) => !taken.some((other) => overlaps(box, other)));
      if (!free) continue;
      taken.push(free);
      this.target.stamp(sprite, free.x, free.y);
    }
  }
}
