import { createParser } from 'eventsource-parser';
import { EnvHttpProxyAgent, request } from 'undici';
import { isJsonObject, type JsonObject, parseJsonOrUndefined } from '../../../lib/json.ts';

/** An event takes about 250 bytes, so this is far beyond any model's output limit. */
const ANSWER_BYTES = 128 * 1024 * 1024;

interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
  silenceSeconds: number;
  onEvent(event: JsonObject): void;
}

/** How an HTTP exchange went. */
export interface Exchange {
  /** Undefined if no answer began. */
  status?: number;
  headers: Record<string, string | string[] | undefined>;
  /** The body, unless it was a stream. */
  text: string;
  /** The server marked the end of its answer. */
  hasEnded: boolean;
  /** What stopped the exchange early. */
  brokenBy?: 'silence' | NodeJS.ErrnoException;
}

interface Transport {
  post(post: Post): Promise<Exchange>;
  close(): Promise<void>;
}

/** Node's own fetch gives up after five minutes without headers, and follows redirects with the key. This does neither. */
export function createTransport(env: NodeJS.ProcessEnv): Transport {
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: ANSWER_BYTES,
    httpProxy: '',
    httpsProxy: env.HTTPS_PROXY ?? '',
    noProxy: env.NO_PROXY ?? '',
  });

  async function post({ url, headers, body, silenceSeconds, onEvent }: Post): Promise<Exchange> {
    const exchange: Exchange = { headers: {}, text: '', hasEnded: false };
    const silence = new AbortController();
    using timer = setTimeout(() => silence.abort(), silenceSeconds * 1000);
    const onData = (data: string): void => {
      exchange.hasEnded ||= data === '[DONE]';
      const event = parseJsonOrUndefined(data);
      // A gateway goes on sending comments and pings while the model behind it hangs.
      if (!isJsonObject(event) || event.type === 'ping' || event.type === 'keepalive') return;
      timer.refresh();
      onEvent(event);
    };
    try {
      const response = await request(url, { dispatcher, method: 'POST', headers, body, signal: silence.signal });
      Object.assign(exchange, { status: response.statusCode, headers: response.headers });
      if (response.statusCode === 200 && response.headers['content-type']?.includes('event-stream')) {
        const parser = createParser({ onEvent: ({ data }) => onData(data) });
        const decoder = new TextDecoder();
        for await (const bytes of response.body) parser.feed(decoder.decode(bytes, { stream: true }));
      } else {
        exchange.text = await response.body.text();
        exchange.hasEnded = true;
        if (response.statusCode === 200) onData(exchange.text);
      }
    } catch (error) {
      exchange.brokenBy = silence.signal.aborted ? 'silence' : (error as Error);
    }
    return exchange;
  }
  return { post, close: () => dispatcher.destroy() };
}
