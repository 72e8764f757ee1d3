import { createPublicKey, type JsonWebKeyInput, type KeyObject } from 'node:crypto';
import { readFile } from 'node:fs/promises';

const PEM_BLOCK = /-----BEGIN [^-]+-----[^-]+-----END [^-]+-----/g;

function parsePublicKeys(text: string): KeyObject[] {
  const blocks = text.match(PEM_BLOCK);
  if (blocks) return blocks.map((block) => createPublicKey(block.replace(/\s*[\r\n]\s*/g, '\n')));
  const set: { keys: JsonWebKeyInput['key'][] } = JSON.parse(text);
  return set.keys.map((key) => createPublicKey({ key, format: 'jwk' }));
}

/** Reads PEM blocks or a JWK set. Several keys let an issuer rotate without an outage. */
export async function readPublicKeys(path: string): Promise<KeyObject[]> {
  const text = new TextDecoder().decode(await readFile(path));
  try {
    return parsePublicKeys(text);
  } catch {
    throw new Error(`${path} holds no readable public key; give PEM blocks or a JWK set`);
  }
}
