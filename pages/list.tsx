import type { VNode } from 'preact';
import { counted } from '../lib/counted.ts';
import type { Page } from './layout.tsx';
import { useLinks } from './links.ts';
import { MatchTags, PhaseTag, progressText, SeatName, When } from './parts.tsx';
import { isLive, type Summary } from './summary.ts';

export const MATCH_STATES = ['live', 'ended'] as const;

export interface ListQuery {
  q?: string | undefined;
  experiment?: string | undefined;
  state?: string | undefined;
}

function waitText({ scoreboard: { outage, waiting, rank } }: Summary): string {
  const [slowest] = waiting.toSorted((a, b) => b.seconds - a.seconds);
  const name = rank.find(({ seat }) => seat === (outage[0] ?? slowest?.seat))?.challenger;
  if (name === undefined) return '';
  return outage.length > 0 ? `, waiting for the provider of ${name}` : `, waiting for ${name}`;
}

export function MatchCard({ summary }: { summary: Summary }): VNode {
  const { match, rank } = summary.scoreboard;
  return (
    <article
      class="card match"
      id={`match-${match}`}
      data-words={summary.words}
      data-experiment={summary.experiment ?? ''}
      data-state={isLive(summary) ? 'live' : 'ended'}
    >
      <div>
        <a class="title" href={useLinks().match(match)}>
          <bdi>{summary.title}</bdi> <code>{match.slice(0, 8)}</code>
        </a>
        <p class="dim">
          <PhaseTag summary={summary} /> {progressText(summary)}
          {waitText(summary)} · <When time={summary.createdAt} />
        </p>
        <MatchTags summary={summary} />
      </div>
      <ol>
        {rank.map((row) => (
          <li>
            <span class={row.dnf ? 'place notice' : 'place dim'}>{row.dnf ? 'DNF' : row.rank || '–'}</span>
            <SeatName seat={row.seat} name={row.challenger} />
            <span class="num">{row.score}</span>
          </li>
        ))}
      </ol>
    </article>
  );
}

function Choice({
  name,
  any,
  choices,
  chosen,
}: {
  name: string;
  any: string;
  choices: readonly string[];
  chosen: string | undefined;
}): VNode {
  return (
    <select name={name} aria-label={name}>
      <option value="">{any}</option>
      {choices.map((choice) => (
        <option selected={choice === chosen}>{choice}</option>
      ))}
    </select>
  );
}

/** The server filters its many matches. A site lists them all, and the browser hides the rest. */
function Filters({ query, experiments }: Pick<MatchList, 'query' | 'experiments'>): VNode {
  return (
    <search>
      <form class="row" data-filters={useLinks().home === 'site' ? '.match' : undefined} data-keep="">
        <input type="search" name="q" value={query.q} aria-label="Search" placeholder="Challenger, scenario or id" />
        <Choice name="experiment" any="Any experiment" choices={experiments} chosen={query.experiment} />
        <Choice name="state" any="Live or ended" choices={MATCH_STATES} chosen={query.state} />
        <button type="submit">Search</button>
      </form>
    </search>
  );
}

interface MatchList {
  matches: Summary[];
  query: ListQuery;
  experiments: string[];
  page: number;
  pages: number;
  total: number;
}

export function listPage({ matches, query, experiments, page, pages, total }: MatchList): Page {
  const given = Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]);
  const linkTo = (other: number): string => `?${new URLSearchParams([...given, ['page', `${other}`]])}`;
  const none = given.length > 0 ? 'No match fits this search.' : 'No match yet. "meerkat play" plays one.';
  const body = (
    <>
      <h1>Matches</h1>
      <Filters query={query} experiments={experiments} />
      <p class="dim" id="found" role="status">
        {total > 0 ? `${counted(total, 'match', 'matches')}, newest first` : none}
      </p>
      {matches.map((summary) => (
        <MatchCard summary={summary} />
      ))}
      {pages > 1 && (
        <nav class="pages" id="pages" aria-label="Pages">
          {page > 1 && (
            <a href={linkTo(page - 1)} rel="prev">
              Newer
            </a>
          )}
          <span class="dim">{`Page ${page} of ${pages}`}</span>
          {page < pages && (
            <a href={linkTo(page + 1)} rel="next">
              Older
            </a>
          )}
        </nav>
      )}
    </>
  );
  return { title: 'Matches', body, changes: true };
}
