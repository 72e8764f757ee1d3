import type { CheckResult } from '../../../match/profile/check-result.ts';
import { effectiveCapabilities, type ModelChoice, type Profile } from '../../../match/profile/schema.ts';
import type { Seating } from '../../../seat/endpoints.ts';
import { SOLO } from '../../../seat/protocol.ts';
import { briefingFor } from '../briefing.ts';
import { clipped } from '../clipped.ts';
import { converse } from '../conversation.ts';
import { connect } from '../provider/connection.ts';
import type { Endpoint } from '../provider/endpoint.ts';
import { accessAdvice, type CallFailure, Outage } from '../provider/failure.ts';
import { Reporter } from '../reporter.ts';
import { RecordedTurn } from './position.ts';

const SEATING: Seating = { role: 'defuser', team: false, protocol: SOLO.defuser };
const STEPS = 5;
const BUSY_ATTEMPTS = 5;
const LONGEST_WAIT_MS = 60_000;

const CONTEXT_SETTINGS: Partial<Record<ModelChoice['provider'], string>> = {
  ollama: 'OLLAMA_CONTEXT_LENGTH on the server, or num_ctx in the Modelfile',
  llamacpp: '--ctx-size, which its slots share',
  vllm: '--max-model-len',
};

function adviceOn(failure: CallFailure, { provider }: ModelChoice, endpoint: Endpoint): string {
  const setting = CONTEXT_SETTINGS[provider] ?? 'on Ollama, OLLAMA_CONTEXT_LENGTH or num_ctx';
  const moreContext = `give the model a context of 32768 tokens or more (${setting}), or lower observationRetention`;
  return {
    busy: 'the provider is busy or failing; try again later',
    hang: 'raise modelSettings.timeout, or lower reasoningEffort',
    unreachable: 'check its address, and that it is running',
    denied: accessAdvice(endpoint),
    rejected: "check the profile's modelSettings, structuredOutput and modalities against what the model takes",
    cutPrompt: moreContext,
    contextOverflow: moreContext,
    truncation: 'raise modelSettings.maxTokens, or lower reasoningEffort',
    refusal: "check the provider's content filter, and the profile's own instructions",
    parseFailure: 'try another structuredOutput, and check that the server has tool calls or JSON schemas turned on',
    outage: '',
  }[failure instanceof Outage ? failure.why : failure.kind];
}

/** A match would wait these out or play on without its memory, but they would come back on every turn. */
function endsCheck(failure: CallFailure, outages: number): boolean {
  if (!(failure instanceof Outage)) return failure.kind === 'contextOverflow';
  return failure.why !== 'busy' || outages >= BUSY_ATTEMPTS || failure.retryAfterMs > LONGEST_WAIT_MS;
}

async function playRecordedTurn(
  profile: Profile,
  model: ModelChoice,
  env: NodeJS.ProcessEnv,
  result: CheckResult,
): Promise<void> {
  const given = effectiveCapabilities(profile);
  const connection = await connect(model, given.modelSettings, env);
  const reporter = new Reporter(async () => ({ ok: true }), connection.redact);
  const failures: CallFailure[] = [];
  const turn = new RecordedTurn(
    given,
    () => reporter.usage.calls,
    (failure) => {
      failures.push(failure);
      if (endsCheck(failure, failures.filter(({ kind }) => kind === 'outage').length)) throw new Error(failure.message);
    },
  );
  const onWarnings = (warnings: string[]): void => {
    result.warnings = warnings;
  };
  // A profile's limits are for a match. A model that is allowed one step there still gets the check's.
  const capabilities = { ...given, stepsPerTurn: STEPS, usageLimits: {} };
  const briefing = briefingFor(SEATING, given);
  const log = { warn: () => {} };
  try {
    await converse({ model, seating: SEATING, capabilities, briefing, connection, reporter, log, onWarnings }, turn);
  } catch (error) {
    if (failures.length === 0) throw error;
  } finally {
    await connection.close();
  }
  Object.assign(result, { usage: reporter.usage, lookedUp: turn.hasLookedUp, actions: turn.actionsSent });
  if (turn.finished) return;
  const last = failures.at(-1);
  result.problem = last
    ? `${last.kind}: ${clipped(last.message, 500)}; ${adviceOn(last, model, connection.endpoint)}`
    : 'the model made no move after a result; try another structuredOutput';
}

/** Plays one late turn with the profile's real prompt, settings and picture size. It never throws. */
export async function checkProfile(profile: Profile, env: NodeJS.ProcessEnv = process.env): Promise<CheckResult> {
  const { model, capabilities } = profile.spec;
  const result: CheckResult = { player: capabilities.playerName, warnings: [] };
  try {
    if (model) await playRecordedTurn(profile, model, env, result);
  } catch (error) {
    result.problem = (error as Error).message;
  }
  return result;
}
