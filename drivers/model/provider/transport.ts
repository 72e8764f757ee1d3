import { EnvHttpProxyAgent, request } from 'undici';
import { isJsonObject, type JsonObject } from '../../../lib/json.ts';
import { failureOf, Outage } from './failure.ts';

const ANSWER_BYTES = 16 * 1024 * 1024;

export interface Transport {
  fetch: typeof fetch;
  close(): Promise<void>;
}

function merged(base: JsonObject, extra: JsonObject): JsonObject {
  const overrides = Object.entries(extra).map(([key, value]) => {
    const under = base[key];
    return [key, isJsonObject(under) && isJsonObject(value) ? merged(under, value) : value];
  });
  return { ...base, ...Object.fromEntries(overrides) };
}

/**
 * The `fetch` behind every model call. Node's own gives up after five minutes without headers, which a reasoning
 * model can exceed, and follows redirects with the key. All text passes `redact`, in both directions.
 */
export function createTransport(
  env: NodeJS.ProcessEnv,
  extraBody: JsonObject | undefined,
  redact: (text: string) => string,
): Transport {
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: ANSWER_BYTES,
    httpProxy: '',
    httpsProxy: env.HTTPS_PROXY ?? '',
    noProxy: env.NO_PROXY ?? '',
  });

  const post: typeof fetch = async (url, init = {}) => {
    const body = extraBody ? JSON.stringify(merged(JSON.parse(String(init.body)), extraBody)) : String(init.body);
    const answer = await request(String(url), {
      dispatcher,
      method: 'POST',
      headers: init.headers as Record<string, string>,
      body: redact(body),
      signal: init.signal,
    })
      .then(async (response) => ({ ...response, text: redact(await response.body.text()) }))
      .catch((error: NodeJS.ErrnoException) => {
        throw new Outage(
          'unreachable',
          redact(`no answer from ${new URL(String(url)).origin}: ${error.message || error.code}`),
        );
      });
    const failure = failureOf(answer.statusCode, answer.headers, answer.text);
    if (failure) throw failure;
    return new Response(answer.text);
  };
  return { fetch: post, close: () => dispatcher.destroy() };
}
