import type { Observation } from '../../seat/observation.ts';
import { moveAnswerText, observationText, type TextOptions } from '../../seat/text/index.ts';
import { lines } from '../../seat/text/words.ts';
import type { SeatTool } from '../../seat/tools.ts';
import { SEAT_TOOLS } from '../../seat/tools.ts';
import { TurnClock } from './clock.ts';
import type { Opening, Task } from './conversation.ts';
import { type LocationCodec, locationCodecFor } from './locations.ts';
import type { ModelPlayer } from './model-player.ts';
import type { Asked } from './reply.ts';
import type { TeamLine } from './team-line.ts';
import { clipped } from './usage-log.ts';

const DEEDS_LENGTH = 6000;

/** One turn of a defuser. */
export class Turn implements Task {
  readonly clock: TurnClock;
  places: LocationCodec | undefined;
  finished = false;
  begun = false;
  private readonly player: ModelPlayer;
  private readonly team: TeamLine | undefined;
  private readonly memory: string;
  private readonly opening: Observation;
  private isFresh = true;
  /** The moves and messages of this turn, with what came of them. */
  private readonly deeds: string[] = [];

  constructor(
    player: ModelPlayer,
    observation: Observation,
    team: TeamLine | undefined,
    earlierTurns: readonly string[],
  ) {
    this.player = player;
    this.opening = observation;
    this.team = team;
    this.memory = earlierTurns.join('\n\n');
    this.clock = new TurnClock(player.client, observation.turn, observation.deadlineSeconds);
  }

  async open(): Promise<Opening> {
    const { client, capabilities } = this.player;
    const observation = this.isFresh ? this.opening : await client.observe();
    this.isFresh = false;
    this.places = locationCodecFor(capabilities, observation.map);
    const [picture, advice] = await Promise.all([this.picture(observation), this.advice()]);
    return { memory: this.memory, present: lines('## Now', this.describe(observation), advice), picture };
  }

  async perform(call: Asked): Promise<string> {
    const result = await this.resultOf(call);
    return lines(result, !this.finished && (await this.advice()));
  }

  /** This turn as later ones recall it. Notes are left out, since every observation repeats them. */
  recollection(): string {
    return lines(
      `## Earlier: turn ${this.opening.turn}`,
      this.describe({ ...this.opening, notes: [] }, { map: false }),
      this.deeds.length > 0 && clipped(lines('# What you did', ...this.deeds), DEEDS_LENGTH),
    );
  }

  private async resultOf(call: Asked): Promise<string> {
    const { client } = this.player;
    const style = { locate: this.places?.locate };
    switch (call.tool) {
      case 'move':
        return this.remembered(call, await this.move(call.input.actions));
      case 'send_message':
        return this.remembered(call, await this.consult(call.input.text));
      case 'observe':
        return this.describe(await client.observe(), call.input);
      default:
        return (SEAT_TOOLS[call.tool] as SeatTool).run(client, call.input, style);
    }
  }

  private async move(actions: unknown[]): Promise<string> {
    const { turn } = this.opening;
    const answer = await this.player.client.move({ turn, actions });
    this.clock.restarted();
    this.begun = true;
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
    this.deeds.push(news);
    return `# From your expert\n${news}`;
  }

  private remembered({ tool, given }: Asked, result: string): string {
    this.deeds.push(`${tool} ${JSON.stringify(given)}`, result);
    return result;
  }

  private describe(observation: Observation, options: TextOptions = {}): string {
    return observationText(observation, { ...options, locate: this.places?.locate });
  }

  private async picture(observation: Observation): Promise<Buffer | undefined> {
    const { client, capabilities } = this.player;
    if (!capabilities.imageSize) return undefined;
    const png = await client.png(capabilities.imageSize);
    return capabilities.locations === 'set-of-marks' ? (await import('./marks.ts')).withMarks(png, observation) : png;
  }
}
