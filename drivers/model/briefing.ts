import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import { fillPrompt, type PromptParts } from '../../match/profile/prompt.ts';
import type { Seating } from '../../seat/endpoints.ts';
import { LIMITS } from '../../seat/limits.ts';
import { actionReference, gameManual, rankingManual, textManual } from '../../seat/manual/index.ts';
import { changesManual } from '../../seat/manual/plans.ts';
import { lines, paragraphs, words } from '../../seat/text/words.ts';
import type { Request } from './provider/connection.ts';
import { answerSchema, isLookup, TOOLS, type ToolName, toolSchema, toolsOf } from './tools.ts';

/** The part of every request that never changes in a match, so that providers can cache it. */
export type Briefing = { system: string } & Omit<Request, 'prompt'>;

function defuserPart({ team, protocol }: Seating, { stepsPerTurn, observationRetention }: Capabilities): string {
  return paragraphs(
    words(
      `Each turn you are shown the game and may answer up to ${stepsPerTurn} times.`,
      protocol.feedbackAfterAction
        ? 'After each answer you see its results.'
        : 'You are not told whether an action worked; observe to find out.',
      'Put many actions in one answer, and finish with the action end_turn.',
      `You can count on remembering only the last ${observationRetention} turns that you played, so keep your plans with the action note.`,
      changesManual(),
    ),
    team &&
      words(
        'You are the defuser of a team. Your expert cannot see the game or act, but may know rules that you do not.',
        'Tell it what it needs to know when you ask.',
        protocol.communicationStyle === 'sync'
          ? `After each message you wait for its reply, up to ${LIMITS.syncExchangesPerTurn} times a turn.`
          : 'Play on after a message: replies are shown to you as they arrive.',
      ),
  );
}

const EXPERT_PART =
  'You are the expert of a team. Your defuser sees the game and acts; you see only its messages. Answer each with one message of concrete advice. The goal and the actions here are those of your defuser.';

function placesPart({ locations, imageSize, coordinateScale }: Capabilities): string | undefined {
  if (!imageSize) return undefined;
  const picture = `Each turn opens with a picture of your map, ${imageSize.width} by ${imageSize.height} pixels.`;
  if (locations === 'absolute') return picture;
  return words(
    picture,
    'In place of the tile coordinates described above,',
    locations === 'normalised'
      ? `every x and y, in what you read and what you write, is a point in this turn's picture: 0,0 is its top left corner and ${coordinateScale},${coordinateScale} its bottom right. The picture is cropped afresh each turn, so a point holds for one turn only.`
      : 'every tile is named by a mark such as K7. Letters run east (A is column 0, and AA follows Z) and numbers south. The picture shows the marks of units, cities and city sites. Wherever x and y are asked for, write "mark":"K7" instead.',
  );
}

function lookupLine(tool: ToolName): string {
  const { input, description } = TOOLS[tool];
  return `  - \`${tool}(${Object.keys(input.shape).join(', ')})\` ${description}`;
}

function jsonPart(tools: ToolName[]): string {
  const lookups = tools.filter(isLookup);
  return lines(
    'An answer is one JSON object, whose parts are done in this order:',
    tools.includes('send_message') && '- `message`, optional: text for the other role of your team.',
    tools.includes('move') &&
      '- `actions`: a list of actions, such as `[{"type":"fortify","unit":104},{"type":"end_turn"}]`.',
    lookups.length > 0 && '- `lookups`, optional: a list of questions, each an object with `type` and its fields:',
    ...lookups.map(lookupLine),
  );
}

function formatPart(tools: ToolName[], { structuredOutput, thinking }: Capabilities): string {
  if (structuredOutput === 'tool') return 'Think privately, and answer with tool calls alone.';
  const delivery =
    structuredOutput === 'none' ? 'the object between <answer> and </answer>' : 'the object, with no text around it';
  return paragraphs(
    jsonPart(tools),
    thinking === 'thinking-out-loud'
      ? `Think out loud: first write your reasoning, then end with ${delivery}.`
      : `Think privately, and write only ${delivery}.`,
  );
}

export function briefingFor(seating: Seating, capabilities: Capabilities): Briefing {
  const { structuredOutput, includeSchema, systemPrompt, instructions } = capabilities;
  const names = toolsOf(seating);
  const tools = names.map(
    (name): LanguageModelV4FunctionTool => ({
      type: 'function',
      name,
      description: TOOLS[name].description,
      inputSchema: toolSchema(name, seating, capabilities),
      // In strict mode a model must fill every optional field, and some gateways default to it.
      strict: false,
    }),
  );
  const schema = answerSchema(seating, capabilities);
  const isDefuser = seating.role === 'defuser';
  const parts: PromptParts = {
    goal: rankingManual(),
    reading: textManual(),
    actions: actionReference(seating),
    game: seating.protocol.includeManual ? gameManual() : '',
    role: paragraphs(
      '## Your part',
      isDefuser ? defuserPart(seating, capabilities) : EXPERT_PART,
      isDefuser && placesPart(capabilities),
    ),
    answer: paragraphs(
      '## How to answer',
      formatPart(names, capabilities),
      // Tools carry their own schemas.
      includeSchema && structuredOutput !== 'tool' && `JSON Schema:\n${JSON.stringify(schema)}`,
    ),
  };
  const system = paragraphs(
    systemPrompt ? fillPrompt(systemPrompt, parts) : paragraphs(...Object.values(parts)),
    instructions && `## Instructions\n\n${instructions}`,
  );
  if (structuredOutput === 'tool') return { system, tools };
  return structuredOutput === 'native'
    ? { system, responseFormat: { type: 'json', name: 'answer', schema } }
    : { system };
}
