export type WireFormat = 'chat' | 'responses' | 'anthropic' | 'google';

interface Provider {
  wire: WireFormat;
  baseUrl?: string;
  /** Overrides `baseUrl`. A profile's own `baseUrl` overrides both. */
  baseUrlEnv: string;
  /** The first that is set holds the key. */
  keyEnvs: readonly string[];
  needsKey: boolean;
}

const hosted = (wire: WireFormat, baseUrl: string, prefix: string, ...otherKeyEnvs: string[]): Provider => ({
  wire,
  baseUrl,
  baseUrlEnv: `${prefix}_BASE_URL`,
  keyEnvs: [`${prefix}_API_KEY`, ...otherKeyEnvs],
  needsKey: true,
});

const selfHosted = (prefix: string, port?: number): Provider => ({
  wire: 'chat',
  baseUrl: port === undefined ? undefined : `http://127.0.0.1:${port}/v1`,
  baseUrlEnv: `${prefix}_BASE_URL`,
  keyEnvs: [`${prefix}_API_KEY`],
  needsKey: false,
});

export const PROVIDERS = {
  openai: hosted('responses', 'https://api.openai.com/v1', 'OPENAI'),
  openrouter: hosted('chat', 'https://openrouter.ai/api/v1', 'OPENROUTER'),
  anthropic: hosted('anthropic', 'https://api.anthropic.com/v1', 'ANTHROPIC'),
  google: hosted(
    'google',
    'https://generativelanguage.googleapis.com/v1beta',
    'GOOGLE',
    'GEMINI_API_KEY',
    'GOOGLE_GENERATIVE_AI_API_KEY',
  ),
  ollama: selfHosted('OLLAMA', 11434),
  vllm: selfHosted('VLLM', 8000),
  llamacpp: selfHosted('LLAMACPP', 8080),
  'openai-compatible': selfHosted('OPENAI_COMPATIBLE'),
} as const satisfies Record<string, Provider>;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as (keyof typeof PROVIDERS)[];
