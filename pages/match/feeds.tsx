import type { VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import type { Moment, Recap } from '../../match/recap/format.ts';
import { isEcho } from '../../match/recap/moments/index.ts';
import { Live } from '../live.tsx';
import { Emblem, figure, SeatName } from '../parts.tsx';

/** The recap has the rest. */
const SHOWN = { keyMoments: 8, moments: 1000, chat: 2000 };

function MomentList({ moments }: { moments: Moment[] }): VNode {
  return (
    <ol>
      {moments.map(({ turn, shownOn, seat, text, kind }) => (
        <li>
          <button type="button" class={kind === 'victory' ? 'entry victory' : 'entry'} data-turn={shownOn}>
            <span class="num dim">{turn}</span>
            <Emblem seat={seat} />
            <bdi dir="ltr">{text}</bdi>
          </button>
        </li>
      ))}
    </ol>
  );
}

export function Moments({ recap }: { recap: Recap }): VNode {
  const told = recap.moments.filter((moment) => moment.kind !== 'say' && !isEcho(moment));
  const byWeight = told.toSorted((a, b) => b.weight - a.weight);
  const listed = new Set(byWeight.slice(0, SHOWN.moments));
  return (
    <Live id="moments" class="card">
      <h2>Moments that mattered</h2>
      <div class="feed">
        {told.length === 0 && <p class="dim">Nothing has happened.</p>}
        <MomentList moments={byWeight.slice(0, SHOWN.keyMoments)} />
        {told.length > SHOWN.keyMoments && (
          <details>
            <summary class="dim">
              {told.length > SHOWN.moments
                ? `The top ${figure(SHOWN.moments)} moments, in order`
                : `All ${told.length} moments, in order`}
            </summary>
            <MomentList moments={told.filter((moment) => listed.has(moment))} />
          </details>
        )}
      </div>
    </Live>
  );
}

export function Chat({ recap }: { recap: Recap }): VNode {
  const { chat } = recap;
  const cast = new Cast(recap);
  return (
    <Live id="chat" class="card">
      <h2>Chat</h2>
      {chat.length === 0 && <p class="dim">Nobody has spoken.</p>}
      {chat.length > SHOWN.chat && (
        <p class="dim">{`The last ${figure(SHOWN.chat)} of ${figure(chat.length)} messages. The recap has them all.`}</p>
      )}
      <ol class="feed">
        {chat.slice(-SHOWN.chat).map(({ turn, from, to, text }) => (
          <li class="entry">
            <span class="num dim">{turn}</span>
            <div>
              <span class="dim">
                <SeatName seat={from} name={cast.name(from, turn)} />
                {to === null ? (
                  ' to everyone'
                ) : (
                  <>
                    {' '}
                    privately to <SeatName seat={to} name={cast.name(to, turn)} />
                  </>
                )}
              </span>
              <p dir="auto">{text}</p>
            </div>
          </li>
        ))}
      </ol>
    </Live>
  );
}
