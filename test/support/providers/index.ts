// One loopback server that stands in for OpenAI, OpenRouter, Anthropic, Google and a self-hosted server. Needs Node alone.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { google } from './google.ts';
import { responses } from './responses.ts';
import { standIn } from './stand-in.ts';

export { END_TURN, FAULTS, faultyStandIn, saying, standIn } from './stand-in.ts';

export const KEY = 'loopback-key-7f3a9c';
/** What every stand-in charges for a million tokens. A profile that gives these prices must arrive at its bill. */
export const PRICES = { input: 3, cachedInput: 0.3, output: 15 };

const FORMATS = { responses, chat, anthropic, google };
const USAGE = { input: 1000, cached: 400, output: 50 };
const ENV_PREFIXES = ['OPENAI', 'OPENROUTER', 'ANTHROPIC', 'GOOGLE', 'OLLAMA', 'VLLM', 'LLAMACPP', 'OPENAI_COMPATIBLE'];

/** Points every provider at this address, so that no call can fall through to a hosted one. */
export const providerEnv = (url, key = KEY) =>
  Object.fromEntries(
    ENV_PREFIXES.flatMap((prefix) => [
      [`${prefix}_BASE_URL`, prefix === 'OPENROUTER' ? `${url}/api/v1` : url],
      [`${prefix}_API_KEY`, key],
    ]),
  );

const charge = ({ input, cached = 0, written = 0, output }) =>
  ((input - cached - written) * 3 + cached * 0.3 + written * 3.75 + output * 15) / 1e6;

function readRequest(wire, { url: path, headers }, sent) {
  const body = JSON.parse(sent);
  const read = FORMATS[wire].read(path, body);
  const opening = read.messages.findLastIndex(({ text }) => /## Now$/m.test(text));
  const present = read.messages[opening]?.text.split(/## Now$/m).at(-1) ?? '';
  return {
    ...{ ...read, wire, path, headers, sent, body, present },
    /** The model's answers since the present turn or question was put to it. */
    step: read.messages.slice(opening + 1).filter(({ role }) => role === 'assistant').length,
    version: `${read.model}-0704`,
    role: read.system.includes('You are the expert') ? 'expert' : 'defuser',
    isCheck: present.includes('This is a practice turn'),
    turn: Number(/^Turn (\d+) of/m.exec(present)?.[1]) || undefined,
    last: read.messages.at(-1).text,
    at: performance.now(),
  };
}

const framed = (event) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;

async function stream(response, { events, fail, pace }) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(': processing\n\n');
  for (const event of events) {
    await pace?.();
    response.write(framed(event));
  }
  if (fail === 'cut') response.write('', () => response.destroy());
  else if (fail !== 'stall') response.end();
}

/**
 * `reply(request)` gives `{text, reasoning, calls, stop, usage, pace}`, `{fail, retryAfter}` or a raw
 * `{status, headers, body}`. With `fail` as `cut`, `stall` or `errorEvent`, the answer stops half-way. A model whose
 * name holds "unknown" does not exist. Each request that reached the model has what it was `billed`.
 */
export async function startProviders({ reply = standIn, key = KEY, host = '127.0.0.1', port = 0, record = true } = {}) {
  const requests = [];

  async function respond(incoming) {
    const wire = Object.keys(FORMATS).find((name) => FORMATS[name].matches(incoming.url));
    if (!wire) return { status: 404, body: { error: { message: `no such path: ${incoming.url}` } } };
    const format = FORMATS[wire];
    const request = readRequest(wire, incoming, await text(incoming));
    if (record) requests.push(request);
    const failing = (kind, detail, retryAfter) => {
      const [status, message, code] = format.errors[kind](detail);
      const headers = retryAfter && wire !== 'google' ? { 'retry-after': String(retryAfter) } : {};
      return { status, headers, body: format.error(status, message, code, retryAfter) };
    };

    const given = format.key(incoming.headers);
    if (given !== key) return failing('badKey', given);
    if (request.model.includes('unknown')) return failing('unknownModel', request.model);
    request.refusal =
      format.fault(request.body, request) ??
      (wire === 'google' || request.body.stream ? undefined : 'this stand-in only streams');
    if (request.refusal) return failing('badRequest', request.refusal);

    const { usage = USAGE, calls = [], fail, ...planned } = await reply(request);
    if (planned.status || fail === 'reset') return { ...planned, fail };
    if (format.errors[fail]) return failing(fail, planned.detail, planned.retryAfter);
    request.billed = usage && { cost: charge(usage), ...usage, isStated: !fail };
    if (fail === 'hang') return { fail };
    const events = format.events({ ...planned, calls }, request, request.billed);
    if (fail)
      events.splice(
        events.length / 2,
        events.length,
        ...(fail === 'errorEvent' ? [format.errorEvent('Overloaded')] : []),
      );
    return { events, fail, pace: planned.pace };
  }

  const server = createServer(async (incoming, response) => {
    const answer = await respond(incoming);
    if (answer.events) return stream(response, answer);
    if (answer.fail === 'reset') response.destroy();
    if (answer.fail) return;
    response.writeHead(answer.status, { 'content-type': 'application/json', ...answer.headers });
    response.end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body));
  });
  await once(server.listen(port, host), 'listening');
  const url = `http://${host}:${server.address().port}`;
  return {
    url,
    env: providerEnv(url, key),
    requests,
    /** In US dollars, for the requests that pass the test. */
    bill: (counts) => requests.filter(counts).reduce((sum, { billed }) => sum + (billed?.cost ?? 0), 0),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
