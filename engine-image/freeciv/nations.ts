import { playerName } from '../../seat/seats.ts';

/** Each seat's nation: fixed, so that the engine's messages can be put in terms of seats. */
export const NATIONS = ['Roman', 'Greek', 'Egyptian', 'Persian', 'Aztec', 'Viking'];

const NATION_WORD = new RegExp(`\\b(?:[Tt]he )?(${NATIONS.join('|')})s?\\b`, 'g');

export const nationsAsPlayers = (message: string): string =>
  message.replace(NATION_WORD, (_word, nation: string) => playerName(NATIONS.indexOf(nation)));
