import type { Capabilities } from '../../../match/profile/capabilities.ts';
import { lines, paragraphs } from '../../../seat/text/words.ts';
import { NO_DEADLINE } from '../clock.ts';
import type { Task } from '../conversation.ts';
import { type LocationCodec, locationCodecFor } from '../locations.ts';
import type { Opening } from '../messages.ts';
import type { CallFailure } from '../provider/failure.ts';
import type { Asked } from '../reply.ts';
import position from './position.json' with { type: 'json' };

const { city } = position;
const LOOK_UP = `look up your city ${city.id} with city`;

async function blankPicture({ width, height }: { width: number; height: number }): Promise<Buffer> {
  const { createCanvas } = await import('@napi-rs/canvas');
  return createCanvas(width, height).encode('png');
}

/**
 * A late turn of a real match, recorded as text so that it needs no engine. It is over once the model has read a
 * result and then moved.
 */
export class RecordedTurn implements Task {
  readonly clock = NO_DEADLINE;
  readonly places: LocationCodec | undefined;
  readonly onFailure: (failure: CallFailure) => void;
  finished = false;
  hasLookedUp = false;
  actionsSent = 0;
  private readonly capabilities: Capabilities;
  private readonly answersSoFar: () => number;
  private firstResultAt: number | undefined;

  constructor(capabilities: Capabilities, answersSoFar: () => number, onFailure: (failure: CallFailure) => void) {
    this.capabilities = capabilities;
    this.answersSoFar = answersSoFar;
    this.onFailure = onFailure;
    this.places = locationCodecFor(capabilities, position.map);
  }

  async open(): Promise<Opening> {
    const { observationRetention, imageSize } = this.capabilities;
    const earlier = Array.from({ length: observationRetention }, (_, back) =>
      lines(`## Earlier: turn ${position.turn - 1 - back}`, position.earlier[back % position.earlier.length]),
    );
    const task = `This is a practice turn. First ${LOOK_UP}. Once you have its result, make your moves and end the turn.`;
    return {
      memory: this.placed(paragraphs(...earlier.reverse())),
      present: this.placed(lines('## Now', position.present, task)),
      picture: imageSize && (await blankPicture(imageSize)),
    };
  }

  async perform(call: Asked): Promise<string> {
    this.firstResultAt ??= this.answersSoFar();
    if (call.tool === 'move') {
      this.actionsSent = call.input.actions.length;
      this.finished = this.answersSoFar() > this.firstResultAt;
      return `The practice turn is still open. ${this.hasLookedUp ? 'Read the result' : `First ${LOOK_UP}`}, then move again.`;
    }
    this.hasLookedUp = true;
    if (call.tool === 'observe') return this.placed(position.present);
    if (call.tool === 'city' && call.input.id === city.id) return this.placed(city.text);
    return 'The practice turn has no answer to that. Make your moves now.';
  }

  private placed(text: string): string {
    const { places } = this;
    return places ? text.replace(/\b(\d+),(\d+)\b/g, (_, x, y) => places.locate({ x: Number(x), y: Number(y) })) : text;
  }
}
