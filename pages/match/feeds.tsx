import type { VNode } from 'preact';
import { Cast } from '../../match/recap/cast.ts';
import type { Moment, Recap } from '../../match/recap/format.ts';
import { isEcho } from '../../match/recap/moments/index.ts';
import type { ChatMessage } from '../../seat/observation.ts';
import { useLinks } from '../links.ts';
import { Card, Emblem, figure, Scrolling, SeatName } from '../parts.tsx';

/** The recap has the rest. */
const SHOWN = { keyMoments: 8, moments: 1000, chat: 2000 };

function MomentList({ match, moments }: { match: string; moments: Moment[] }): VNode {
  const links = useLinks();
  return (
    <ol>
      {moments.map(({ turn, shownOn, seat, text, kind }) => (
        <li class="moment">
          <button type="button" class={kind === 'victory' ? 'entry victory' : 'entry'} data-turn={shownOn}>
            <span class="num dim">{turn}</span>
            <Emblem seat={seat} />
            <bdi dir="ltr">{text}</bdi>
          </button>
          {links.seat(match, seat) && (
            <a href={links.turn(match, seat, turn)} title={`What seat ${seat} saw and did on turn ${turn}`}>
              why?
            </a>
          )}
        </li>
      ))}
    </ol>
  );
}

export function ChatLine({ message: { turn, from, to, text }, cast }: { message: ChatMessage; cast: Cast }): VNode {
  return (
    <li class="entry">
      <span class="num dim">{turn}</span>
      <div>
        <span class="dim">
          <SeatName seat={from} name={cast.name(from, turn)} />
          {to === null ? ' to everyone' : [' privately to ', <SeatName seat={to} name={cast.name(to, turn)} />]}
        </span>
        <p dir="auto">{text}</p>
      </div>
    </li>
  );
}

export function Moments({ recap }: { recap: Recap }): VNode {
  const told = recap.moments.filter((moment) => moment.kind !== 'say' && !isEcho(moment));
  const byWeight = told.toSorted((a, b) => b.weight - a.weight);
  const listed = new Set(byWeight.slice(0, SHOWN.moments));
  return (
    <Card id="moments" title="Moments that mattered">
      <div class="feed">
        {told.length === 0 && <p class="dim">Nothing has happened.</p>}
        <MomentList match={recap.match} moments={byWeight.slice(0, SHOWN.keyMoments)} />
        {told.length > SHOWN.keyMoments && (
          <details>
            <summary class="dim">
              {told.length > SHOWN.moments
                ? `The top ${figure(SHOWN.moments)} moments, in order`
                : `All ${told.length} moments, in order`}
            </summary>
            <MomentList match={recap.match} moments={told.filter((moment) => listed.has(moment))} />
          </details>
        )}
      </div>
    </Card>
  );
}

export function Chat({ recap }: { recap: Recap }): VNode {
  const { chat } = recap;
  const cast = new Cast(recap);
  return (
    <Card id="chat" title="Chat">
      {chat.length === 0 && <p class="dim">Nobody has spoken.</p>}
      {chat.length > SHOWN.chat && (
        <p class="dim">{`The last ${figure(SHOWN.chat)} of ${figure(chat.length)} messages. The recap has them all.`}</p>
      )}
      {chat.length > 0 && (
        <Scrolling class="feed" label="Messages">
          <ol>
            {chat.slice(-SHOWN.chat).map((message) => (
              <ChatLine message={message} cast={cast} />
            ))}
          </ol>
        </Scrolling>
      )}
    </Card>
  );
}
