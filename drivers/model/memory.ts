import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import type { Usage } from '../../seat/report.ts';
import { changesText, type Shown } from '../../seat/text/changes.ts';
import { lines, paragraphs } from '../../seat/text/words.ts';
import type { Conversation } from './conversation.ts';
import { estimateInputTokens } from './spending.ts';

/**
 * Turns that a conversation may hold beyond `observationRetention`. Each costs a tenth of its size in every later
 * call, and a cut costs all that is kept once more; the sum is least at about ten.
 */
const SPARE_TURNS = 10;
/** A refusal may have been a passing fault, so a full conversation is tried again after so many turns. */
const CAUTIOUS_TURNS = 20;
const MOST_TOKENS = 40_000;
/** Anthropic's cache lasts this long after its last use, and OpenAI's at least as long. */
const CACHE_MS = 5 * 60 * 1000;

export interface PastTurn {
  opening: Shown;
  /** Its moves and messages, with what came of them. */
  deeds: string;
}

/** What a defuser's model remembers: one conversation that grows, and the turns to which it is cut back. */
export class Memory {
  /** The last observation that the conversation holds, to which the next can be given as changes. */
  lastShown: Shown | undefined;
  private readonly capabilities: Capabilities;
  private readonly retained: PastTurn[] = [];
  private conversation: Conversation | undefined;
  private turnsHeld = 0;
  private turnsPlayed = 0;
  /** Fewer spare turns, for a while after the provider has refused a conversation. */
  private caution = { spareTurns: SPARE_TURNS, until: 0 };

  constructor(capabilities: Capabilities) {
    this.capabilities = capabilities;
  }

  /** The messages that the next turn is appended to. None when it is time to cut back. */
  carried({ cachedInputTokens }: Usage): LanguageModelV4Message[] {
    const { observationRetention, tokensPerImage } = this.capabilities;
    const { messages = [], askedAt = 0 } = this.conversation ?? {};
    // Without a cache, a longer conversation only costs more.
    const isCached = cachedInputTokens > 0 && Date.now() - askedAt < CACHE_MS;
    const spareTurns = this.turnsPlayed < this.caution.until ? this.caution.spareTurns : SPARE_TURNS;
    const fits =
      this.turnsHeld <= observationRetention + spareTurns &&
      estimateInputTokens({ prompt: messages }, tokensPerImage) <= MOST_TOKENS;
    return observationRetention > 0 && spareTurns > 0 && isCached && fits ? messages : [];
  }

  /** The retained turns as text, with the last observation in it. Notes are left out, since the present has them. */
  recall(): { text: string; last: Shown | undefined } {
    const shown = this.retained.map(({ opening: { observation, options } }) => ({
      observation: { ...observation, notes: [] },
      options: { ...options, map: false },
    }));
    const turns = shown.map((each, index) =>
      lines(
        `## Earlier: turn ${each.observation.turn}`,
        changesText(shown[index - 1], each),
        this.retained[index]?.deeds,
      ),
    );
    return { text: paragraphs(...turns), last: shown.at(-1) };
  }

  add(turn: PastTurn, conversation: Conversation): void {
    const { observationRetention } = this.capabilities;
    this.turnsPlayed++;
    if (conversation.wasRefused) {
      const spareTurns = Math.floor(Math.max(0, this.turnsHeld - observationRetention) / 2);
      this.caution = { spareTurns, until: this.turnsPlayed + CAUTIOUS_TURNS };
    }
    this.turnsHeld = 1 + (conversation.isCarried ? this.turnsHeld : this.retained.length);
    this.conversation = conversation;
    this.retained.push(turn);
    if (this.retained.length > observationRetention) this.retained.shift();
  }
}
