import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ifPresent } from '../files.ts';

/** Both are private Ed25519 keys. They differ, so a seat token never passes as a harness token, nor the reverse. */
export interface Keys {
  /** Signs seat and control tokens. */
  match: KeyObject;
  /** Signs the built-in issuer's harness tokens. */
  issuer: KeyObject;
}

/** A new private key as PKCS #8 PEM. */
function generateKeyPem(): string {
  return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

/** The public half as SPKI PEM, which is all that a barrier gets. */
export function publicKeyPem(privateKey: KeyObject): string {
  return createPublicKey(privateKey).export({ type: 'spki', format: 'pem' }).toString();
}

async function readPrivateKey(path: string): Promise<KeyObject> {
  const pem = await readFile(path);
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch {}
  throw new Error(`${path} is not an Ed25519 private key; make one with "openssl genpkey -algorithm ed25519"`);
}

/** Linking publishes a whole file and never replaces one, so processes that race end up with the same key. */
async function createKeyOnce(path: string): Promise<void> {
  // A data directory made here is private too, so a driver run as another user cannot read through the fog.
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, generateKeyPem(), { mode: 0o600, flush: true });
  try {
    await link(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}

function keyPath(dataDirectory: string, name: keyof Keys): string {
  return join(process.env.MEERKAT_KEYS || join(dataDirectory, 'keys'), `${name}.pem`);
}

export function storedKey(dataDirectory: string, name: keyof Keys): Promise<KeyObject | undefined> {
  return ifPresent(readPrivateKey(keyPath(dataDirectory, name)));
}

/** From the directory that MEERKAT_KEYS names, such as a mounted Secret; else made once in the data directory. */
export async function loadKey(dataDirectory: string, name: keyof Keys): Promise<KeyObject> {
  const path = keyPath(dataDirectory, name);
  if (!process.env.MEERKAT_KEYS && !existsSync(path)) await createKeyOnce(path);
  return readPrivateKey(path);
}

export async function loadKeys(dataDirectory: string): Promise<Keys> {
  return { match: await loadKey(dataDirectory, 'match'), issuer: await loadKey(dataDirectory, 'issuer') };
}

/** New contents for a directory of keys, by file name. */
export function generateKeyFiles(): Record<`${keyof Keys}.pem`, string> {
  return { 'match.pem': generateKeyPem(), 'issuer.pem': generateKeyPem() };
}
