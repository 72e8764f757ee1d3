import type { MapView } from './views.ts';

interface PictureOptions {
  /** Whose view it is; null for the whole world. */
  seat: number | null;
  turn: number;
  year: number;
  width: number;
  height: number;
}

/** Draws one view as a PNG. */
export type Painter = (view: MapView, options: PictureOptions) => Promise<Buffer>;
