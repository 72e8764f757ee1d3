import { connect, type Socket } from 'node:net';
import { CAPABILITIES, ENGINE_SERIES } from '../../match/engine.ts';
import { EngineLost } from './errors.ts';
import { Decoder } from './wire/decoder.ts';
import { encodeRequest } from './wire/encoder.ts';
import { type Cursor, u8, u16 } from './wire/fields.ts';
import { Framer } from './wire/framing.ts';
import { GAME_PACKETS } from './wire/game-packets.ts';
import { ALL_PACKETS, bodiesOf, type Incoming } from './wire/incoming.ts';

const HEARTBEAT = encodeRequest('CLIENT_HEARTBEAT', {});
const PONG = encodeRequest('CONN_PONG', {});

/** `solicited` is true for a packet that answers this connection's own request. */
export type PacketListener = (packet: Incoming, solicited: boolean) => void;

/** One client of the engine. The engine answers requests in order, each between two marker packets. */
export class Connection {
  readonly listeners: PacketListener[] = [];
  private readonly socket: Socket;
  private readonly decoder: Decoder<typeof ALL_PACKETS>;
  /** One entry for each request sent and not yet answered; null where nobody waits for it. */
  private readonly awaited: (PromiseWithResolvers<Incoming[]> | null)[] = [];
  private answer: Incoming[] | undefined;
  private nextTurn: PromiseWithResolvers<void> | undefined;
  private id: number | undefined;
  private attachment = '';
  private heartbeatBytesSent = 0;
  private lost: EngineLost | undefined;

  constructor(port: number, options: { readsRules: boolean; onLost: (error: EngineLost) => void }) {
    this.decoder = new Decoder(options.readsRules ? ALL_PACKETS : (GAME_PACKETS as typeof ALL_PACKETS));
    const framer = new Framer((packet) => this.receive(packet));
    let cause = 'it closed the connection';
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true })
      .on('data', (chunk: Buffer) => {
        try {
          framer.push(chunk);
          this.acknowledge();
        } catch (error) {
          this.socket.destroy(error as Error);
        }
      })
      .on('error', (error) => {
        cause = error.message;
      })
      .on('close', () => {
        this.lost = new EngineLost(cause);
        for (const waiter of [...this.awaited.splice(0), this.nextTurn]) waiter?.reject(this.lost);
        options.onLost(this.lost);
      });
  }

  async join(username: string): Promise<void> {
    const [major = 0, minor = 0] = ENGINE_SERIES.split('.').map(Number);
    const request = encodeRequest('SERVER_JOIN_REQ', {
      username,
      capability: CAPABILITIES,
      versionLabel: '',
      major,
      minor,
      patch: 0,
    });
    const [reply] = bodiesOf(await this.request(request), 'SERVER_JOIN_REPLY');
    if (!reply?.accepted) throw new EngineLost(`it refused a connection: ${reply?.message}`);
  }

  /** Resolves, once the engine has carried the request out, with the packets that it caused here. */
  request(packet: Buffer): Promise<Incoming[]> {
    if (this.lost) return Promise.reject(this.lost);
    const answer = Promise.withResolvers<Incoming[]>();
    this.write(packet, answer);
    return answer.promise;
  }

  /** Resolves when all that the engine has so far sent to this connection has arrived. */
  async flush(): Promise<void> {
    await this.request(HEARTBEAT);
  }

  /** Resolves when the next turn opens, or the game ends. */
  turnChange(): Promise<void> {
    if (this.lost) return Promise.reject(this.lost);
    this.nextTurn ??= Promise.withResolvers();
    this.acknowledge();
    return this.nextTurn.promise;
  }

  close(): void {
    this.socket.destroy();
  }

  private write(packet: Buffer, answer: PromiseWithResolvers<Incoming[]> | null): void {
    const begun = this.heartbeatBytesSent;
    this.heartbeatBytesSent = 0;
    if (begun > 0 && packet !== HEARTBEAT) {
      this.awaited.push(null);
      this.socket.write(Buffer.concat([HEARTBEAT.subarray(begun), packet]));
    } else {
      this.socket.write(packet.subarray(begun));
    }
    this.awaited.push(answer);
  }

  /**
   * The engine leaves Nagle's algorithm on, so it holds data back until ours is acknowledged, and the
   * kernel delays that by 40 ms. One byte of a heartbeat carries the acknowledgement at once.
   */
  private acknowledge(): void {
    // With nobody waiting, the delay does good: the engine's many small writes arrive as one.
    if (this.id === undefined || !(this.nextTurn || this.awaited.some(Boolean))) return;
    this.socket.write(HEARTBEAT.subarray(this.heartbeatBytesSent, ++this.heartbeatBytesSent));
    if (this.heartbeatBytesSent < HEARTBEAT.length) return;
    this.heartbeatBytesSent = 0;
    this.awaited.push(null);
  }

  private receive(cursor: Cursor): void {
    const id = (this.id === undefined ? u8 : u16).read(cursor, {}, 0);
    const packet = this.decoder.decode(id, cursor);
    if (!packet) return;
    if (packet.name === 'PROCESSING_STARTED') {
      this.answer = [];
    } else if (packet.name === 'PROCESSING_FINISHED') {
      this.awaited.shift()?.resolve(this.answer ?? []);
      this.answer = undefined;
    } else {
      this.followSession(packet);
      this.answer?.push(packet);
      for (const listener of this.listeners) listener(packet, this.answer !== undefined);
    }
  }

  private followSession({ name, body }: Incoming): void {
    if (name === 'CONN_PING') this.write(PONG, null);
    else if (name === 'SERVER_JOIN_REPLY' && body.accepted) this.id = body.connection;
    else if (name === 'CONN_INFO' && body.id === this.id) {
      const attachment = `${body.player} ${body.observer}`;
      if (attachment !== this.attachment) this.decoder.forgetPlayer();
      this.attachment = attachment;
    } else if (name === 'BEGIN_TURN' || name === 'ENDGAME_REPORT') {
      this.nextTurn?.resolve();
      this.nextTurn = undefined;
    }
  }
}
