import type { VNode } from 'preact';
import { counted } from '../../lib/counted.ts';
import { dnfText } from '../../match/recap/wording.ts';
import type { Row } from '../../match/scoreboard.ts';
import { lostTurnsOf } from '../../match/usage.ts';
import { isAnchor } from '../../seat/seats.ts';
import { Card, figure, Scrolling, SeatName } from '../parts.tsx';

/** From these shares on, a figure is flagged. */
const NOTABLE = { illegalPct: 20, delegatedPct: 25 };

function caveats(row: Row): string[] {
  return [
    row.dnf && `${dnfText(row.dnfCause ?? 'deadline')}${row.dnfTurn ? ` on turn ${row.dnfTurn}` : ''}`,
    !row.alive && `eliminated on turn ${row.elimTurn}`,
    lostTurnsOf(row) > 0 && `${counted(lostTurnsOf(row), 'turn')} lost to failures`,
    row.magic > 0 && `magic: ${counted(row.magic, 'turn')}`,
    row.lottery > 0 && `lottery: ${counted(row.lottery, 'action')}`,
  ].filter((caveat) => caveat !== false);
}

function Figure({ text, notable }: { text: string; notable: boolean }): VNode {
  return <td class="num">{notable ? <span class="tag warn">{text}</span> : text}</td>;
}

function Standing({ row, notes }: { row: Row; notes: string[] }): VNode {
  const illegalPct = Math.round((100 * row.illegal) / Math.max(1, row.actions + row.illegal));
  const anchor = isAnchor(row.challenger);
  return (
    <tr class={row.dnf ? 'dim' : undefined}>
      <td class="num">{row.dnf ? <span class="tag warn">DNF</span> : <b>{row.rank || '–'}</b>}</td>
      <td class="who">
        <SeatName seat={row.seat} name={row.challenger} /> <small class="dim">{row.player}</small>{' '}
        {[...caveats(row), ...notes].map((caveat) => (
          <span class="tag warn">{caveat}</span>
        ))}
      </td>
      <td class="num">
        <b>{figure(row.score)}</b>
      </td>
      {[row.cities, row.units, row.gold, row.actions].map((value) => (
        <td class="num">{figure(value)}</td>
      ))}
      <Figure
        text={`${figure(row.illegal)}${illegalPct ? ` (${illegalPct}%)` : ''}`}
        notable={illegalPct >= NOTABLE.illegalPct}
      />
      <Figure text={`${row.delegatedPct}%`} notable={!anchor && row.delegatedPct >= NOTABLE.delegatedPct} />
    </tr>
  );
}

/** `notes` has further caveats for each seat. */
export function Standings({ rows, notes = [] }: { rows: Row[]; notes?: string[][] }): VNode {
  return (
    <Card id="standings" title="Standings">
      <Scrolling label="Standings, which scroll">
        <table>
          <thead>
            <tr>
              {['Rank', 'Challenger', 'Score', 'Cities', 'Units', 'Gold', 'Actions', 'Illegal', 'Delegated'].map(
                (name) => (
                  <th class={name === 'Challenger' ? undefined : 'num'}>{name}</th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Standing row={row} notes={notes[row.seat] ?? []} />
            ))}
          </tbody>
        </table>
      </Scrolling>
      <p class="dim small">
        Illegal: actions that were refused. Delegated: the share of unit-turns that the engine played.
        {rows.some(({ dnf }) => dnf) &&
          " DNF: the seat went to the engine's AI, so it has no rank, and its figures are those of that moment."}
      </p>
    </Card>
  );
}
