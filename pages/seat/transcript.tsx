// One turn of a transcript. An outside driver may have written anything there, so every field is read as text.

import { setImmediate } from 'node:timers/promises';
import type { VNode } from 'preact';
import type { StoredEntry } from '../../match/transcript/entries.ts';
import type { Transcript } from '../../match/transcript/reader.ts';
import { dollars } from '../../match/usage.ts';
import { figure, Scrolling } from '../parts.tsx';

const textOf = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function Text({ value, class: classes }: { value: unknown; class?: string }): VNode | null {
  return value ? (
    <pre class={classes} dir="auto">
      {textOf(value)}
    </pre>
  ) : null;
}

/** Up to the end of a word. */
const OPENING = /^.{0,2000}\S{0,100}/su;

/** Of a long text it shows the start, so that the next step stays near and the browser has little to lay out. */
function Folded({ value, class: classes }: { value: unknown; class: string }): VNode {
  const text = value ? textOf(value) : '';
  const start = OPENING.exec(text)?.[0] ?? '';
  const rest = text.slice(start.length).trim();
  return (
    <>
      <Text value={start} class={classes} />
      {rest && (
        <details>
          <summary>{`${figure(rest.length)} more characters`}</summary>
          <Text value={rest} class={classes} />
        </details>
      )}
    </>
  );
}

function Answer({ entry }: { entry: StoredEntry }): VNode {
  const { reasoning, text, calls, inputTokens, outputTokens, latencyMs, costUsd, model, incomplete } = entry;
  const facts = [
    typeof inputTokens === 'number' && `${figure(inputTokens)} tokens in`,
    typeof outputTokens === 'number' && `${figure(outputTokens)} out`,
    typeof latencyMs === 'number' && `${(latencyMs / 1000).toFixed(1)} s`,
    typeof costUsd === 'number' && dollars(costUsd),
    model && textOf(model),
    incomplete && 'broken off',
  ];
  return (
    <li class="answer">
      <h3>
        Answer <small class="dim">{facts.filter(Boolean).join(' · ')}</small>
      </h3>
      <Folded value={reasoning} class="reasoning" />
      <Folded value={text} class="words" />
      {Array.isArray(calls) && calls.map((call) => <Text value={`${textOf(call?.tool)} ${textOf(call?.input)}`} />)}
    </li>
  );
}

function Step({ entry }: { entry: StoredEntry }): VNode {
  const { kind, tool, text, failure } = entry;
  if (kind === 'answer') return <Answer entry={entry} />;
  if (kind === 'failure') return <li class="notice" dir="auto">{`Failure (${textOf(failure)}): ${textOf(text)}`}</li>;
  if (kind === 'event')
    return (
      <li class="dim" dir="auto">
        {textOf(text)}
      </li>
    );
  const [title, value] =
    kind === 'prompt'
      ? ['Observation', text]
      : kind === 'result'
        ? [`Result of ${textOf(tool)}`, text]
        : ['Entry', entry];
  return (
    <li>
      <details open={kind === 'prompt'}>
        <summary>{title}</summary>
        <Scrolling class="long" label={title}>
          <Text value={value} />
        </Scrolling>
      </details>
    </li>
  );
}

/** Whole requests repeat the rest, and outcomes stand beside the actions, so both are left to the transcript itself. */
export function Steps({ entries }: { entries: StoredEntry[] }): VNode {
  const steps = entries.filter(({ kind }) => kind !== 'request' && kind !== 'outcomes');
  if (steps.length === 0) return <p class="dim">The model was not asked on this turn.</p>;
  return (
    <ol class="steps">
      {steps.map((entry) => (
        <Step entry={entry} />
      ))}
    </ol>
  );
}

/** By turn, all that a model wrote in words. */
export async function reasoningByTurn(transcript: Transcript | undefined): Promise<Map<unknown, string>> {
  const found = new Map<unknown, string>();
  for (const { kind, turn, reasoning, text } of transcript?.entries() ?? []) {
    if (kind !== 'answer') continue;
    found.set(turn, [found.get(turn), reasoning, text].filter(Boolean).map(textOf).join('\n\n'));
    // A long transcript must not hold up the seats that the same server serves.
    await setImmediate();
  }
  return found;
}
