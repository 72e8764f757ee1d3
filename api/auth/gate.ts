import type { KeyObject } from 'node:crypto';
import { decodeJwt } from 'jose';
import type { Context } from 'koa';
import type { Logger } from '../../lib/log.ts';
import { Refusal } from '../../lib/refusal.ts';
import {
  HARNESS_GROUP,
  harnessTokenFault,
  identitySchema,
  jwtFault,
  readHarnessToken,
} from '../../lib/tokens/harness-token.ts';
import type { ApiContext, Caller } from '../context.ts';
import type { RevocationList } from './revocation-list.ts';

const PORTAL_GROUPS = [HARNESS_GROUP, 'admin'];

export interface Portal {
  header: string;
  publicKeys: KeyObject[];
  audience: string | undefined;
}

export interface Trust {
  publicKeys: KeyObject[];
  revocations: RevocationList[];
  portal: Portal | undefined;
}

/** `claimed` is the name in a credential that was not accepted. */
type Identification = { caller: Caller } | { fault: string; claimed?: string };

async function identifyToken(token: string, trust: Trust): Promise<Identification> {
  const claims = readHarnessToken(token);
  if (!claims)
    return { fault: 'this needs a harness token, as "Authorization: Bearer gsvc1.…"; a seat token is not one' };
  const refused = (fault: string): Identification => ({
    fault: `the harness token ${fault}; get a new one`,
    claimed: claims.sub,
  });
  const fault = await harnessTokenFault(token, trust.publicKeys);
  if (fault) return refused(fault);
  for (const list of trust.revocations) if ((await list()).has(claims.jti)) return refused('was revoked');
  return { caller: { name: claims.sub, groups: claims.groups } };
}

async function identifyPerson(ctx: Context, portal: Portal): Promise<Identification> {
  // The portal signs whatever a signed-in browser sends, even a form on another site.
  if (!['GET', 'HEAD'].includes(ctx.method) && ['cross-site', 'same-site'].includes(ctx.get('sec-fetch-site'))) {
    return { fault: "another site cannot act with the portal's identity; send a harness token" };
  }
  const jwt = ctx.get(portal.header);
  const fault = await jwtFault(jwt, portal.publicKeys, { audience: portal.audience });
  if (fault) return { fault: `the portal's identity ${fault}; sign in again` };
  const person = identitySchema.safeParse(decodeJwt(jwt)).data;
  if (!person) return { fault: "the portal's identity needs the claims sub, groups and exp" };
  const isHarness = person.groups.some((group) => PORTAL_GROUPS.includes(group));
  return { caller: { name: person.sub, groups: isHarness ? [HARNESS_GROUP] : [] } };
}

/** Guards the harness plane. */
export function createGate(
  trust: Trust,
  log: Logger,
): Pick<ApiContext, 'isHarness' | 'requireHarness' | 'requireGroup'> {
  function identify(ctx: Context): Promise<Identification> {
    const token = ctx.get('authorization').replace(/^bearer\s+/i, '');
    if (trust.portal && ctx.get(trust.portal.header) && !readHarnessToken(token))
      return identifyPerson(ctx, trust.portal);
    // Kept with its token, since a page's cookie may supply one after the request was first identified.
    if (ctx.state.identified?.token !== token)
      ctx.state.identified = { token, identification: identifyToken(token, trust) };
    return ctx.state.identified.identification;
  }

  function refuse(ctx: Context, status: number, reason: string, who: object): never {
    log.warn({ ...who, address: ctx.ip, method: ctx.method, path: ctx.path, status, reason }, 'request refused');
    if (status === 401) ctx.set('WWW-Authenticate', 'Bearer');
    throw new Refusal(status, reason);
  }

  async function requireGroup(ctx: Context, group: string): Promise<Caller> {
    const identification = await identify(ctx);
    if ('fault' in identification)
      refuse(ctx, 401, identification.fault, { caller: null, claimed: identification.claimed?.slice(0, 200) });
    const { caller } = identification;
    if (caller.groups.includes(group)) return caller;
    refuse(ctx, 403, `${caller.name} is not in the group "${group}"; use a credential that is`, {
      caller: caller.name,
    });
  }

  return {
    requireGroup,
    requireHarness: (ctx) => requireGroup(ctx, HARNESS_GROUP),
    async isHarness(ctx): Promise<boolean> {
      const identification = await identify(ctx);
      return 'caller' in identification && identification.caller.groups.includes(HARNESS_GROUP);
    },
  };
}
