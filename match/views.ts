import { promisify } from 'node:util';
import { constants, zstdCompress, zstdDecompress } from 'node:zlib';

export const Sight = { unknown: 0, remembered: 1, visible: 2 } as const;

/** In a byte layer: no terrain, resource or owner. */
export const NONE = 255;

/** One connection's knowledge of the map. A layer has a value for each tile, at `y * width + x`. */
export interface MapView {
  width: number;
  height: number;
  terrainNames: string[];
  /** Names for `resource` values, and for the bits of `extras`. */
  extraNames: string[];
  sight: Uint8Array;
  terrain: Uint8Array;
  resource: Uint8Array;
  owner: Uint8Array;
  /** Bit n is set where `extraNames[n]` is present: rivers, roads, irrigation and so on. */
  extras: Uint32Array;
  /** The turn on which a remembered tile was last in sight. */
  seenTurn: Uint16Array;
  cities: { id: number; seat: number; name: string; x: number; y: number; size: number; walls: boolean }[];
  units: { id: number; seat: number; type: string; x: number; y: number; military: boolean }[];
}

/** The map as a turn opened: the whole world, and what each seat knew of it. */
export interface TurnViews {
  turn: number;
  year: number;
  world: MapView;
  seats: MapView[];
}

/** A seat's view, or with null the whole world. */
export function viewOf({ turn, world, seats }: TurnViews, seat: number | null): MapView {
  const view = seat === null ? world : seats[seat];
  if (!view) throw new Error(`turn ${turn} has no view of seat ${seat}`);
  return view;
}

const LAYERS = {
  sight: Uint8Array,
  terrain: Uint8Array,
  resource: Uint8Array,
  owner: Uint8Array,
  extras: Uint32Array,
  seenTurn: Uint16Array,
};
const isLayer = (key: string): key is keyof typeof LAYERS => Object.hasOwn(LAYERS, key);

function withTextLayers(view: MapView): object {
  const base64 = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
    Buffer.from(buffer, byteOffset, byteLength).toString('base64');
  return {
    ...view,
    ...Object.fromEntries(
      Object.keys(LAYERS)
        .filter(isLayer)
        .map((name) => [name, base64(view[name])]),
    ),
  };
}

/** JSON under zstd, with each layer as the base64 of its little-endian bytes. */
export function encodeViews(views: TurnViews): Promise<Buffer> {
  const json = JSON.stringify({ ...views, world: withTextLayers(views.world), seats: views.seats.map(withTextLayers) });
  return promisify(zstdCompress)(json, { params: { [constants.ZSTD_c_compressionLevel]: 1 } });
}

export async function decodeViews(bytes: Buffer): Promise<TurnViews> {
  const json = (await promisify(zstdDecompress)(bytes)).toString();
  return JSON.parse(json, (key, value) =>
    isLayer(key) ? new LAYERS[key](new Uint8Array(Buffer.from(value, 'base64')).buffer) : value,
  );
}
