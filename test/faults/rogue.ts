import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { connect } from 'node:net';
import { LIMITS } from '../../seat/limits.ts';

const text = (length) => 'x'.repeat(length);
const usage = { calls: 1, inputTokens: 1, cachedInputTokens: 0, outputTokens: 1, latencyMs: 1, failures: {} };

/** Each is a path, and the body of a POST. These store something. */
export const WRITES = {
  'full moves': ['/move', { actions: Array(LIMITS.actionsPerMove).fill({ type: 'note', text: text(400) }) }],
  'empty moves': ['/move', { actions: [] }],
  'malformed end_turn': ['/move', { actions: [{ type: 'end_turn', now: true }] }],
  messages: ['/messages', { text: text(LIMITS.teamMessageLength) }],
  reports: ['/report', { usage, transcript: [{ text: text(100) }] }],
};

/** These cost the most to answer, or to refuse. */
export const READS = {
  observations: ['/observe?format=text&detail=full'],
  pictures: ['/observe?format=png&width=2048&height=2048'],
  rules: ['/rules?kind=building'],
  'oversized bodies': ['/move', { actions: [text(LIMITS.bodyBytes)] }],
};

/** A seat that misbehaves, at the API or the barrier that a test has started. */
export function rogueSeat(url, token) {
  const agent = new Agent({ keepAlive: true });
  const authorization = `Bearer ${token}`;

  /** Status 0 for a connection that was cut. */
  const send = ([path, body]) =>
    new Promise((resolve) => {
      const options = { agent, method: body ? 'POST' : 'GET', headers: { authorization } };
      request(url + path, options, (answer) => answer.resume().on('close', () => resolve(answer.statusCode)))
        .on('error', () => resolve(0))
        .end(body && JSON.stringify(body));
    });

  async function openConnection() {
    const { hostname, port } = new URL(url);
    const socket = connect(port, hostname).on('error', () => {});
    await once(socket, 'connect');
    return socket;
  }

  return {
    send,
    openConnection,

    /** Repeats the calls on more connections than a role may use, heeding no refusal. Gives the statuses seen. */
    async flood(calls, goesOn) {
      const statuses = new Set();
      const lane = async (_, index) => {
        while (goesOn()) statuses.add(await send(calls[index % calls.length]));
      };
      await Promise.all(Array.from({ length: LIMITS.openRequestsPerRole + 16 }, lane));
      return statuses;
    },

    /** Sends a move but for its last `withheld` bytes, and gives the open socket. */
    async beginMove(actions, { withheld, key = '' }) {
      const body = JSON.stringify({ actions });
      const headers = { host: 'meerkat', authorization, 'idempotency-key': key, 'content-length': body.length };
      const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      const whole = `POST /move HTTP/1.1\r\n${head.join('')}\r\n${body}`;
      const socket = await openConnection();
      await new Promise((sent) => socket.write(whole.slice(0, whole.length - withheld), sent));
      return socket;
    },

    [Symbol.dispose]: () => agent.destroy(),
  };
}
