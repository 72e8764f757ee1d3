import { Unplayable } from '../freeciv/errors.ts';
import type { Session } from '../freeciv/session.ts';
import { encodeRequest, type RequestBody, type RequestName } from '../freeciv/wire/encoder.ts';
import type { Incoming } from '../freeciv/wire/incoming.ts';
import { REQUESTS } from '../freeciv/wire/requests.ts';
import type { Step } from './journal-entries.ts';
import type { ActionContext, SeatWorld } from './seat/action-context.ts';

/** The only way to the engine during play. It notes all that is sent, refused or not, so a replay needs none of our rules. */
export class StepRecorder {
  readonly steps: Step[];
  private readonly session: Session;

  constructor(session: Session, steps: Step[] = []) {
    this.steps = steps;
    this.session = session;
  }

  send<Name extends RequestName>(seat: number, name: Name, body: RequestBody<Name>): Promise<Incoming[]> {
    const request = encodeRequest(name, body);
    const last = this.steps.at(-1);
    if (last?.seat === seat && 'requests' in last) last.requests.push(request.toString('base64'));
    else this.steps.push({ seat, requests: [request.toString('base64')] });
    return this.session.send(seat, [request]);
  }

  /** Lets a seat's orders reach the engine. The entry gets the names of new cities that the engine cannot hold. */
  contextFor(seatWorld: SeatWorld, entry: { cityNames?: Record<string, string> } = {}): ActionContext {
    return {
      ...seatWorld,
      send: (name, body) => this.send(seatWorld.world.me, name, body),
      nameCity(placeholder, name) {
        seatWorld.names.add({ [placeholder]: name });
        entry.cityNames = { ...entry.cityNames, [placeholder]: name };
      },
    };
  }

  setAi(seat: number, ai: boolean): Promise<void> {
    this.steps.push({ seat, ai });
    return this.session.setAi(seat, ai);
  }
}

const { SERVER_JOIN_REQ: _join, PLAYER_PHASE_DONE: _done, ...ORDERS } = REQUESTS;
const ORDER_IDS = new Set<number>(Object.values(ORDERS).map(({ id }) => id));

/** A journal may come from anyone, so a replay sends only the kinds of request that a seat's orders can cause. */
function decodeRequest(text: string): Buffer {
  const request = Buffer.from(text, 'base64');
  if (request.length < 4 || request.readUInt16BE() !== request.length || !ORDER_IDS.has(request.readUInt16BE(2))) {
    throw new Unplayable('the journal holds a request that meerkat never sends');
  }
  return request;
}

export async function replaySteps(session: Session, steps: readonly Step[]): Promise<void> {
  for (const step of steps) {
    if ('ai' in step) await session.setAi(step.seat, step.ai);
    else await session.send(step.seat, step.requests.map(decodeRequest));
  }
}
