// Every column of every table, with its type and meaning. docs/tables.md is generated from this.

type ColumnType = 'text' | 'integer' | 'number' | 'boolean';
export type Columns = Record<string, readonly [type: ColumnType, meaning: string]>;

const MATCH = { match: ['text', "The match's id"] } as const;
const SEAT = { ...MATCH, seat: ['integer', 'From 0 to 5'] } as const;
const SEAT_TURN = { ...SEAT, turn: ['integer', 'From 1'] } as const;

const USAGE = {
  input_tokens: ['number', 'Cached ones included'],
  cached_input_tokens: ['number', 'Read from the cache'],
  output_tokens: ['number', 'Reasoning included'],
  reasoning_tokens: ['number', 'Where the provider states them'],
  cost_usd: ['number', 'Empty without prices'],
  latency_ms: ['number', 'Time spent waiting for the model'],
} as const;

export const TABLES = {
  matches: {
    ...MATCH,
    experiment: ['text', 'Empty outside one'],
    suite: ['text', "The suite's name"],
    conditions: ['text', "The leaderboard's id. Matches with the same one are rated together"],
    attempt: ['integer', 'Above 1 for the replay of a void match'],
    rated: ['boolean', 'It counts on a leaderboard'],
    void_cause: ['text', 'Why it gave no result'],
    created_at: ['text', 'In ISO 8601'],
    scenario: ['text', 'Its id'],
    seed: ['integer', 'The map'],
    turn_mode: ['text', '`live` or `sealed`'],
    turn_limit: ['integer', 'As it was set'],
    turns: ['integer', 'The last turn played'],
    ending: ['text', '`turn_limit` or `conquest`'],
    resumed_from: ['text', 'The source of a resume or a fork'],
    resumed_turn: [
      'integer',
      'Its rows in the other tables begin here, but its counts in `seats` include those it inherited',
    ],
    forked_seat: ['integer', 'The seat that a fork compares'],
    cost_usd: ['number', 'Of all seats, as their drivers reported it'],
  },
  seats: {
    ...SEAT,
    challenger: ['text', "The seat's label"],
    entry: ['text', 'As the leaderboard names it'],
    entry_rating: ['number', "That entry's rating, over all its matches"],
    defuser_fingerprint: ['text', 'Empty for an anchor'],
    expert_fingerprint: ['text', 'Empty without an expert'],
    driver: ['text', "The defuser's: `built-in`, `agent` or `outside`"],
    isolation: ['text', '`namespace`, `sandbox`, `process` or `external`'],
    start_land: ['integer', 'Land tiles near its start'],
    rank: ['integer', '0 for a DNF. Seats that tie share one'],
    score: ['integer', 'At the end, or at its DNF'],
    cities: ['integer', 'Likewise'],
    units: ['integer', 'Likewise'],
    gold: ['integer', 'Likewise'],
    alive: ['boolean', 'Not eliminated'],
    elim_turn: ['integer', 'When it was'],
    dnf: ['boolean', 'Handed to the engine'],
    dnf_cause: ['text', '`deadline`, `forfeit`, `outage` or `withdrawn`'],
    dnf_turn: ['integer', 'When it was'],
    actions: ['integer', 'Its rows in `actions` that are `counted`'],
    illegal: ['integer', 'Its rows in `actions` that are `illegal`'],
    unit_turns: ['integer', 'Each unit counts once a turn'],
    delegated_unit_turns: ['integer', 'Those that the engine played'],
    calls: ['number', "Billed model calls of both roles. This and the rest are the drivers' word"],
    ...USAGE,
    lost_turns: ['number', "Turns with no move because the model's answers failed"],
  },
  seat_turns: {
    ...SEAT,
    turn: ['integer', 'The state is that at its opening. The last row is the final state, one past the last turn'],
    final: ['boolean', 'That last row'],
    year: ['integer', "The game's"],
    played_by: ['text', "Who played this turn. Empty for the engine's AI"],
    alive: ['boolean', 'Not eliminated'],
    score: ['integer', 'The sum of the next four. After a DNF it goes on with the engine'],
    score_citizens: ['integer', 'One point each'],
    score_technologies: ['integer', 'Two points each'],
    score_wonders: ['integer', 'Five points each'],
    score_units: ['integer', 'The rest, which is for units built and killed'],
    citizens: ['integer', "Its cities' sizes"],
    technologies: ['integer', 'Known'],
    cities: ['integer', 'Owned'],
    units: ['integer', 'Owned'],
    gold: ['integer', 'In the treasury'],
    known_tiles: ['integer', 'Explored'],
    government: ['text', 'Its name'],
    tax: ['integer', 'The rate, in per cent'],
    luxury: ['integer', 'Likewise'],
    science: ['integer', 'Likewise'],
    idle_units: ['integer', 'With moves and no orders when the turn before closed'],
    actions: ['integer', 'Accepted in this turn'],
    illegal: ['integer', 'Refused in this turn'],
    cost_usd: ['number', 'Reported in this turn'],
  },
  actions: {
    ...SEAT_TURN,
    position: ['integer', "From 0, among the seat's actions of that turn"],
    type: ['text', 'Empty if it named no action'],
    ok: ['boolean', 'Accepted. In a sealed turn, that means stored'],
    code: ['text', 'Why it was not'],
    error: ['text', 'The same, as the seat was told'],
    counted: ['boolean', "Part of the scoreboard's `actions`"],
    illegal: ['boolean', "Part of the scoreboard's `illegal`"],
    outcome: ['text', 'For a stored order: `done`, `cancelled`, or the code of what prevented it'],
  },
  calls: {
    ...SEAT_TURN,
    role: ['text', '`defuser` or `expert`'],
    time: ['text', 'In ISO 8601'],
    model: ['text', 'The version that answered'],
    system_fingerprint: ['text', "The provider's"],
    finish_reason: ['text', "In the provider's words"],
    estimated: ['boolean', 'The provider did not state every count'],
    ...USAGE,
  },
  messages: {
    ...SEAT_TURN,
    channel: ['text', '`chat` between seats, or `team` within one'],
    role: ['text', 'Who wrote it'],
    to_seat: ['integer', 'Empty if it went to all, or within the team'],
    text: ['text', 'As written'],
  },
  treaties: {
    ...MATCH,
    turn: ['integer', 'From 1'],
    seat_a: ['integer', 'The lower seat'],
    seat_b: ['integer', 'The higher seat'],
    before: ['text', 'Their relation until then'],
    after: ['text', 'And from then on'],
    how: ['text', '`met`, `agreed`, `broken` or `lapsed`'],
    actor: [
      'integer',
      "The seat that broke it, or that accepted it. Empty if the engine's AI accepted, or nobody acted",
    ],
    actor_played_by: ['text', "Who was playing that seat. Empty for the engine's AI"],
  },
} as const satisfies Record<string, Columns>;

export type TableName = keyof typeof TABLES;

interface Values {
  text: string;
  integer: number;
  number: number;
  boolean: boolean;
}

type RowFor<Of extends Columns> = { [Name in keyof Of]: Values[Of[Name][0]] | null | undefined };
export type RowOf<Name extends TableName> = RowFor<(typeof TABLES)[Name]>;
