import type { Observation } from '../../seat/observation.ts';
import { changesText, tilesAfter } from '../../seat/text/changes.ts';
import { moveAnswerText, type TextOptions } from '../../seat/text/index.ts';
import { lines, section } from '../../seat/text/words.ts';
import { SEAT_TOOLS, type SeatTool } from '../../seat/tools.ts';
import { clipped } from './clipped.ts';
import { TurnClock } from './clock.ts';
import type { Past, Task } from './conversation.ts';
import type { ExpertChannel } from './expert-channel.ts';
import { type LocationCodec, locationCodecFor } from './locations.ts';
import type { Memory, PastTurn } from './memory.ts';
import type { Opening } from './messages.ts';
import type { ModelPlayer } from './model-player.ts';
import type { CallFailure } from './provider/failure.ts';
import type { Asked } from './reply.ts';

const HISTORY_LENGTH = 6000;

/** One turn of a defuser. */
export class Turn implements Task {
  readonly clock: TurnClock;
  places: LocationCodec | undefined;
  finished = false;
  private hasMoved = false;
  private hasFailed = false;
  private readonly player: ModelPlayer;
  private readonly team: ExpertChannel | undefined;
  private readonly memory: Memory;
  private readonly opening: Observation;
  private isFresh = true;
  /** The moves and messages of this turn, with what came of them. */
  private readonly history: string[] = [];

  constructor(player: ModelPlayer, observation: Observation, team: ExpertChannel | undefined, memory: Memory) {
    this.player = player;
    this.opening = observation;
    this.team = team;
    this.memory = memory;
    this.clock = new TurnClock(player.client, observation.turn, observation.deadlineSeconds);
  }

  /** The model gave answers that could not be used, and made no move. */
  get isLost(): boolean {
    return this.hasFailed && !this.hasMoved;
  }

  onFailure({ kind }: CallFailure): void {
    this.hasFailed ||= kind !== 'outage';
  }

  async open(after: Past): Promise<Opening> {
    const { client, capabilities } = this.player;
    const observation = this.isFresh ? this.opening : await client.observe();
    this.isFresh = false;
    this.places = locationCodecFor(capabilities, observation.map);
    const [picture, advice] = await Promise.all([this.picture(observation), this.advice()]);
    const recalled = after === 'memory' ? this.memory.recall() : undefined;
    if (after !== 'messages') this.memory.lastShown = recalled?.last;
    return { memory: recalled?.text ?? '', present: lines('## Now', this.describe(observation), advice), picture };
  }

  async perform(call: Asked): Promise<string> {
    const result = await this.resultOf(call);
    return lines(result, !this.finished && (await this.advice()));
  }

  /** This turn as it is recalled once the conversation has been cut back. */
  past(): PastTurn {
    return {
      opening: { observation: this.opening, options: { locate: this.places?.locate } },
      deeds: clipped(section('What you did', this.history), HISTORY_LENGTH),
    };
  }

  private async resultOf(call: Asked): Promise<string> {
    const { client } = this.player;
    const style = { locate: this.places?.locate };
    switch (call.tool) {
      case 'move':
        return this.remembered('Your actions', call.given.actions, await this.move(call.input.actions));
      case 'send_message':
        return this.remembered('Your message', call.input.text, await this.consult(call.input.text));
      case 'observe':
        return this.describe(await client.observe(), call.input);
      default:
        return (SEAT_TOOLS[call.tool] as SeatTool).run(client, call.input, style);
    }
  }

  private async move(actions: unknown[]): Promise<string> {
    const { turn } = this.opening;
    const answer = await this.player.client.move({ turn, actions }, { transcript: true });
    this.clock.restarted();
    this.hasMoved = true;
    this.finished = !answer.turnOpen || answer.turn !== turn;
    return moveAnswerText(answer, { locate: this.places?.locate });
  }

  private async consult(text: string): Promise<string> {
    const { seating, capabilities } = this.player;
    await this.team?.tell(text);
    this.clock.restarted();
    if (!this.team || seating.protocol.communicationStyle === 'async') return 'Sent.';
    return this.team.reply(this.clock, Math.min(capabilities.modelSettings.timeout, this.clock.callSeconds));
  }

  private async advice(): Promise<string> {
    const news = await this.team?.news();
    if (!news) return '';
    this.history.push(news);
    return `# From your expert\n${news}`;
  }

  /** Not written as a tool call, since a model that reads calls as text writes them as text. */
  private remembered(what: string, given: unknown, result: string): string {
    this.history.push(`${what}: ${JSON.stringify(given)}`, result);
    return result;
  }

  private describe(observation: Observation, options: TextOptions = {}): string {
    const shown = { observation, options: { ...options, locate: this.places?.locate } };
    // The full form is asked for to see everything at once, and may be cut short.
    const isFull = options.detail === 'full';
    const earlier = isFull ? undefined : this.memory.lastShown;
    const text = changesText(earlier, shown);
    this.memory.lastShown = isFull ? undefined : { ...shown, tiles: tilesAfter(earlier?.tiles, text) };
    return text;
  }

  private async picture(observation: Observation): Promise<Buffer | undefined> {
    const { client, capabilities } = this.player;
    if (!capabilities.imageSize) return undefined;
    const png = await client.png(capabilities.imageSize);
    return capabilities.locations === 'set-of-marks' ? (await import('./marks.ts')).withMarks(png, observation) : png;
  }
}
