// One loopback server that speaks the OpenAI-compatible, Anthropic and Google wire formats. Needs Node alone.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { FORMATS } from './formats.ts';
import { standIn } from './stand-in.ts';

export { END_TURN, FAULTS, faultyStandIn, saying, standIn } from './stand-in.ts';

export const KEY = 'loopback-key-7f3a9c';
const USAGE = { input: 1000, cached: 400, output: 50 };
const ENV_PREFIXES = ['OPENAI', 'OPENROUTER', 'ANTHROPIC', 'GOOGLE', 'OLLAMA', 'VLLM', 'LLAMACPP', 'OPENAI_COMPATIBLE'];

/** Points every provider at this address, so that no call can fall through to a hosted one. */
export const providerEnv = (url, key = KEY) =>
  Object.fromEntries(
    ENV_PREFIXES.flatMap((prefix) => [
      [`${prefix}_BASE_URL`, url],
      [`${prefix}_API_KEY`, key],
    ]),
  );

function readRequest(wire, { url, headers }, body) {
  const read = FORMATS[wire].read(url, body);
  const present = read.messages[0].text.split(/^## Now$/m)[1] ?? '';
  return {
    ...read,
    wire,
    headers,
    body,
    role: read.system.includes('You are the expert') ? 'expert' : 'defuser',
    present,
    turn: Number(/^Turn (\d+) of/m.exec(present)?.[1]) || undefined,
    last: read.messages.at(-1).text,
    at: performance.now(),
  };
}

/**
 * `reply(request)` gives `{text, reasoning, calls, stop, usage}`, `{fail, retryAfter}` or a raw `{status, headers, body}`.
 * Like the real ones, it refuses a wrong key and a broken conversation; a model whose name holds "unknown" does not exist.
 */
export async function startProviders({ reply = standIn, key = KEY, host = '127.0.0.1', port = 0, record = true } = {}) {
  const requests = [];

  async function respond(incoming) {
    const wire = Object.keys(FORMATS).find((name) => FORMATS[name].matches(incoming.url));
    if (!wire) return { status: 404, body: { error: { message: `no such path: ${incoming.url}` } } };
    const format = FORMATS[wire];
    const request = readRequest(wire, incoming, await json(incoming));
    if (record) requests.push(request);
    const failing = (kind, detail, retryAfter) => {
      const [status, message, code] = format.errors[kind](detail);
      const headers = retryAfter && wire !== 'google' ? { 'retry-after': String(retryAfter) } : {};
      return { status, headers, body: format.error(status, message, code, retryAfter) };
    };

    const given = format.key(incoming.headers);
    if (given !== key) return failing('badKey', given);
    if (request.model.includes('unknown')) return failing('unknownModel', request.model);
    const fault = format.fault(request.body, incoming.headers);
    if (fault) return failing('badRequest', fault);

    const { usage = USAGE, calls = [], ...planned } = await reply(request);
    if (planned.status || planned.fail === 'hang' || planned.fail === 'reset') return planned;
    if (planned.fail) return failing(planned.fail, planned.detail, planned.retryAfter);
    return { status: 200, body: format.answer({ ...planned, calls }, request, usage) };
  }

  const server = createServer(async (incoming, response) => {
    const { fail, status, headers, body } = await respond(incoming);
    if (fail === 'reset') response.destroy();
    if (fail) return;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(port, host), 'listening');
  const url = `http://${host}:${server.address().port}`;
  return {
    url,
    env: providerEnv(url, key),
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
