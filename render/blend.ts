import { type Colour, mix } from './raster.ts';

/**
 * What makes square tiles look like a map. A pixel lies between the centres of four tiles: its own, the
 * nearer neighbour to its side, the nearer one above or below, and the diagonal one between those. Each
 * pulls on it, and the pixel goes to whatever value (a terrain, an owner) pulls hardest, which rounds corners.
 */
export class Blend {
  /** The value that pulls hardest, and the runner-up, as of the last `contest`. */
  winner = 0;
  runnerUp = 0;
  private own = 0;
  private side = 0;
  private vertical = 0;
  private diagonal = 0;

  /** `dx` and `dy` are the pixel's distances from its tile's centre, in tiles. */
  moveTo(dx: number, dy: number): void {
    this.own = (1 - dx) * (1 - dy);
    this.side = dx * (1 - dy);
    this.vertical = (1 - dx) * dy;
    this.diagonal = dx * dy;
  }

  /** The four tiles' values, averaged by their pull. */
  mean(values: Corner): number {
    return values[0] * this.own + values[1] * this.side + values[2] * this.vertical + values[3] * this.diagonal;
  }

  /** Returns the winner's lead: 0 on a boundary, and 1 where all four tiles agree. `sway` favours higher values. */
  contest(values: Corner, sway: number): number {
    this.winner = this.runnerUp = values[0];
    if (isUniform(values)) return 1;
    let most = 0;
    let next = 0;
    for (let index = 0; index < 4; index++) {
      const value = values[index] ?? 0;
      if (index > 0 && value === this.winner) continue;
      const pull = this.pullOf(value, values);
      if (pull > most) {
        this.runnerUp = this.winner;
        this.winner = value;
        next = most;
        most = pull;
      } else if (pull > next) {
        this.runnerUp = value;
        next = pull;
      }
    }
    const higher = Math.max(this.winner, this.runnerUp);
    const lower = Math.min(this.winner, this.runnerUp);
    const leadOfHigher = (this.winner === higher ? most - next : next - most) + sway * next;
    this.winner = leadOfHigher > 0 ? higher : lower;
    this.runnerUp = leadOfHigher > 0 ? lower : higher;
    return Math.abs(leadOfHigher);
  }

  /** The colour that pulls hardest, with a smooth edge at a scale of `tile` pixels to a tile. */
  patchwork(colours: Corner, sway: number, tile: number): Colour {
    const lead = this.contest(colours, sway * 0.7);
    return mix(this.runnerUp, this.winner, ramp(0.5 + lead * tile * 0.5));
  }

  private pullOf(value: number, values: Corner): number {
    return (
      (values[0] === value ? this.own : 0) +
      (values[1] === value ? this.side : 0) +
      (values[2] === value ? this.vertical : 0) +
      (values[3] === value ? this.diagonal : 0)
    );
  }
}

/** A value of each of the four tiles: own, side, vertical, diagonal. */
export type Corner = [number, number, number, number];

export const isUniform = (values: Corner): boolean =>
  values[0] === values[1] && values[0] === values[2] && values[0] === values[3];

export function each(values: Corner, of: (value: number, index: number) => number): Corner {
  return [of(values[0], 0), of(values[1], 1), of(values[2], 2), of(values[3], 3)];
}

/** From 0 to 1 in thirds. That smooths an edge well enough, and few colours compress faster and smaller. */
export const ramp = (value: number): number => (value <= 0 ? 0 : value >= 1 ? 1 : Math.round(value * 3) / 3);

/** A repeatable scatter of bits for a place. */
export function hash(x: number, y: number): number {
  const mixed = Math.imul(Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ (x >> 2), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 16;
}

/** Smooth noise from -1 to 1, with about two bumps to a tile. */
export function noise(tileX: number, tileY: number): number {
  const x = tileX * 2.3;
  const y = tileY * 2.3;
  const left = Math.floor(x);
  const top = Math.floor(y);
  const across = (x - left) ** 2 * (3 - 2 * (x - left));
  const down = (y - top) ** 2 * (3 - 2 * (y - top));
  const upper = hash(left, top) * (1 - across) + hash(left + 1, top) * across;
  const lower = hash(left, top + 1) * (1 - across) + hash(left + 1, top + 1) * across;
  return (upper * (1 - down) + lower * down) / 0x8000 - 1;
}
