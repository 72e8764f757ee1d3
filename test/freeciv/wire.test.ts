import { deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Decoder } from '../../engine-image/freeciv/wire/decoder.ts';
import { encodePacket, encodeRequest } from '../../engine-image/freeciv/wire/encoder.ts';
import { Framer } from '../../engine-image/freeciv/wire/framing.ts';
import { ALL_PACKETS } from '../../engine-image/freeciv/wire/incoming.ts';
import { REQUESTS } from '../../engine-image/freeciv/wire/requests.ts';

const SEEDED = { seed: 1, numRuns: 200 };
/** The packet is followed by another's bytes, which it must not read. */
function decode(decoder, id, ...parts) {
  const own = parts.flat();
  return decoder.decode(id, { bytes: Buffer.from([...own, ...Array(64).fill(0)]), at: 0, end: own.length })?.body;
}

function framesOf(...chunks) {
  const frames = [];
  const framer = new Framer(({ bytes, at, end }) => frames.push(sized(bytes.subarray(at, end))));
  for (const chunk of chunks) framer.push(chunk);
  return frames;
}

function sized(body, mark = (size) => size) {
  const frame = Buffer.concat([Buffer.alloc(2), body]);
  frame.writeUInt16BE(mark(frame.length));
  return frame;
}

function jumbo(body) {
  const frame = Buffer.concat([Buffer.alloc(6, 0xff), body]);
  frame.writeUInt32BE(frame.length, 2);
  return frame;
}

describe('framing', () => {
  const packet = fc.uint8Array({ minLength: 1, maxLength: 60 }).map((body) => sized(Buffer.from(body)));
  const run = fc.record({
    packets: fc.array(packet, { minLength: 1, maxLength: 5 }),
    form: fc.constantFrom('plain', 'compressed', 'jumbo'),
  });

  test('gives the same packets however they are packed and wherever the stream is cut', async () => {
    const pack = {
      plain: (bytes) => bytes,
      compressed: (bytes) => sized(deflateSync(bytes), (size) => size + 16385),
      jumbo: (bytes) => jumbo(deflateSync(bytes)),
    };
    await fc.assert(
      fc.property(fc.array(run), fc.integer({ min: 1, max: 40 }), (runs, chunkSize) => {
        const stream = Buffer.concat(runs.map(({ packets, form }) => pack[form](Buffer.concat(packets))));
        const chunks = Array.from({ length: Math.ceil(stream.length / chunkSize) }, (_, at) =>
          stream.subarray(at * chunkSize, (at + 1) * chunkSize),
        );
        expect(framesOf(...chunks)).toEqual(runs.flatMap(({ packets }) => packets));
      }),
      SEEDED,
    );
  });

  test.each([
    ['a length of zero', Buffer.from([0, 0, 1])],
    ['a jumbo frame of 4 GB', Buffer.alloc(6, 0xff)],
    ['compression inside compression', jumbo(deflateSync(jumbo(deflateSync(sized(Buffer.from([1]))))))],
    ['a compressed half packet', jumbo(deflateSync(Buffer.from([0, 9, 1])))],
    ['a compression bomb', jumbo(deflateSync(Buffer.alloc(65 * 1024 * 1024), { level: 1 }))],
  ])('refuses %s', (_name, bytes) => {
    expect(() => framesOf(bytes)).toThrow(RangeError);
  });
});

describe('deltas', () => {
  const { UNIT_SHORT_INFO, UNIT_REMOVE, PLAYER_DIPLSTATE } = ALL_PACKETS;
  const unit7 = [0, 7];

  test('an absent field repeats the last packet of that key, and a boolean is its bit', () => {
    const decoder = new Decoder(ALL_PACKETS);
    expect(decode(decoder, UNIT_SHORT_INFO.id, [0b0100_0011, 0], unit7, 3, [0, 0, 1, 0])).toMatchObject({
      id: 7,
      owner: 3,
      tile: 256,
      transported: true,
    });
    expect(decode(decoder, UNIT_SHORT_INFO.id, [0b1000_0000, 0], unit7, 9)).toMatchObject({
      owner: 3,
      tile: 256,
      hp: 9,
      transported: false,
    });
    expect(decode(decoder, UNIT_SHORT_INFO.id, [0, 0], [0, 8])).toMatchObject({ id: 8, owner: 0, tile: 0 });
  });

  test('a removal, or a change of player, makes the next packet start from zero', () => {
    for (const forget of [
      (decoder) => decode(decoder, UNIT_REMOVE.id, 1, unit7),
      (decoder) => decoder.forgetPlayer(),
    ]) {
      const decoder = new Decoder(ALL_PACKETS);
      decode(decoder, UNIT_SHORT_INFO.id, [1, 0], unit7, 3);
      decode(decoder, PLAYER_DIPLSTATE.id, 1, [0, 0, 0, 1], 4);
      forget(decoder);
      expect(decode(decoder, UNIT_SHORT_INFO.id, [0, 0], unit7).owner).toBe(0);
      expect(decode(decoder, PLAYER_DIPLSTATE.id, 0, [0, 0, 0, 1]).player).toBe(4);
    }
  });

  test('a packet that ends inside its mask or a field is refused', () => {
    expect(() => decode(new Decoder(ALL_PACKETS), UNIT_REMOVE.id)).toThrow(RangeError);
    expect(() => decode(new Decoder(ALL_PACKETS), UNIT_REMOVE.id, 1, 0)).toThrow(RangeError);
    expect(() => decode(new Decoder(ALL_PACKETS), ALL_PACKETS.CHAT_MSG.id, 1, 65)).toThrow(RangeError);
  });

  test('a request has the bytes that the engine expects', () => {
    expect([...encodeRequest('PLAYER_RATES', { tax: 30, luxury: 10, science: 60 })]).toEqual([
      0, 8, 0, 53, 0b111, 30, 10, 60,
    ]);
  });
});

describe.each(Object.entries({ ...ALL_PACKETS, ...REQUESTS }))('%s', (_name, layout) => {
  test('any bytes either decode to a packet that survives a round trip, or are refused as too short', async () => {
    // Mostly small bytes, so that counts stay short and strings end.
    const byte = fc.oneof(
      { arbitrary: fc.nat(2), weight: 5 },
      { arbitrary: fc.nat(127), weight: 3 },
      { arbitrary: fc.constant(255), weight: 1 },
    );
    const tryDecode = (bytes) => {
      try {
        return decode(new Decoder({ layout }), layout.id, bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(RangeError);
      }
    };
    const samples = await fc.sample(fc.array(byte, { maxLength: 1500, size: 'max' }), { seed: 2, numRuns: 25 });
    const bodies = samples.map(tryDecode).filter(Boolean);
    expect(bodies.length).toBeGreaterThan(0);
    // A count that arrives without its list is the sender's fault, and cannot be written back.
    const emptied = (name, value) => {
      if (/count$|.size$|^length$|levels$|^num|^nationalities/i.test(name)) return 0;
      return Array.isArray(value) && layout.fields[name].zero.length === 0 ? [] : value;
    };
    const withoutLists = (body) =>
      Object.fromEntries(Object.entries(body).map(([name, value]) => [name, emptied(name, value)]));
    for (const body of bodies.map(withoutLists))
      expect(tryDecode([...encodePacket(layout, body).subarray(4)])).toEqual(body);
  });
});
