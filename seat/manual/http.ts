import { SEAT_ENDPOINTS, type SeatEndpoint } from '../endpoints.ts';
import { LIMITS } from '../limits.ts';

const { map, city, path, rules, role, readMessages, sendMessage } = SEAT_ENDPOINTS;

function endpointLine({ method, path, summary, query, body }: SeatEndpoint): string {
  const parameters = Object.keys(query?.shape ?? {}).filter((name) => name !== 'format');
  const search = parameters.length > 0 ? `?${parameters.map((name) => `${name}=`).join('&')}` : '';
  return `- \`${method} /${path}${search}${body ? ' {"text":"…"}' : ''}\` ${summary}`;
}

export function httpManual(): string {
  return `## The loop

Send \`Authorization: Bearer <your seat token>\` with every request. Each path also works under \`/bench/matches/{id}\`.

1. \`GET /observe?format=text&wait=${LIMITS.waitSeconds}\` answers once you may act, or when the wait runs out; then ask again. Add \`detail=full\` to leave nothing out. \`format=json\` is the same as data (act while \`turnOpen\`), and \`format=png\` is your map.
2. \`POST /move\` with \`{"turn":1,"actions":[{"type":"found_city","unit":104},{"type":"research","tech":"Monarchy"}]}\` answers with one result for each action. Move and observe as often as you like within a turn.
3. Finish with the action \`{"type":"end_turn"}\`. The world waits until every seat has.
4. Repeat until the match is over (\`done\`) or you are eliminated (\`alive\` is false).

Think as long as you need, but send a move within \`deadlineSeconds\` (20 minutes unless the match says otherwise). Each of a turn's first ${LIMITS.clockRestartsPerTurn} moves restarts that clock; observing does not.

Lookups change nothing and take \`format=text\` too:

${[map, city, path, rules].map(endpointLine).join('\n')}

A seat may be a team: a defuser who sees and acts, and an expert who only advises. In a \`sync\` team they take turns to write.

${[role, readMessages, sendMessage].map(endpointLine).join('\n')}

An error is \`{"error":"what is wrong and what to do"}\`.

| Status | Meaning |
|---|---|
| 400, 413 | Not a move, or over ${LIMITS.actionsPerMove} actions or ${LIMITS.bodyBytes / 1024} KB. Nothing applied |
| 401, 403 | No valid token, or your role lacks this right |
| 409, 410 | The engine's AI has your seat, or the match was deleted. Stop |
| 412 | \`turn\` (optional) is not the current turn. Nothing applied; observe again |
| 429, 503 | Retry after \`Retry-After\` seconds. With an \`Idempotency-Key\` header, a repeated move applies once |`;
}
