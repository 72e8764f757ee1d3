import { hash } from 'node:crypto';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Reported } from '../match/recap/format.ts';
import type { Viewer } from '../match/recap/media.ts';

/** Where a page is: on the API's server, in a published site, or alone in its match's directory. */
export type Home = 'server' | 'site' | 'directory';

/** Stands for the turn in an address that the browser completes. */
export const ANY_TURN = 'TURN';
type Turn = number | typeof ANY_TURN;

/** Every address that a page links to. Undefined where the page's home does not have the thing. */
export class Links {
  readonly home: Home;
  private readonly root: string;

  /** `root` leads from the page to the top of its site. The default gives the files' own paths. */
  constructor(home: Home, root: string = home === 'server' ? '/' : '') {
    this.home = home;
    this.root = root;
  }

  asset = (name: string): string => (this.home === 'directory' ? name : `${this.root}assets/${name}`);
  list = (): string | undefined => this.page('', 'index.html');
  studies = (): string | undefined => this.page('leaderboard', 'leaderboard/index.html');
  experiment = (name: string): string | undefined => this.page(`experiment/${name}`, `experiment/${name}.html`);
  board = (id: string): string | undefined => this.page(`leaderboard?suite=${id}`, `leaderboard/${id}.html`);

  entry(board: string, entry: string): string | undefined {
    // An outside player chooses its own id, so that cannot name a file.
    const file = `leaderboard/${board}/${hash('sha256', entry).slice(0, 12)}.html`;
    return this.page(`leaderboard?suite=${board}&entry=${encodeURIComponent(entry)}`, file);
  }

  ratings = (board: string, format: 'json' | 'csv'): string | undefined =>
    this.page(`bench/ratings?suite=${board}&format=${format}`, `leaderboard/${board}.${format}`);

  table = (name: string): string | undefined => this.page(`tables/${name}`);

  match = (id: string): string => this.page(`match/${id}`, `match/${id}/index.html`) ?? `../${id}/index.html`;
  seat = (id: string, seat: number): string | undefined =>
    this.page(`match/${id}/seat/${seat}`, `match/${id}/seat/${seat}/index.html`);

  turn = (id: string, seat: number, turn: Turn): string | undefined =>
    this.page(`match/${id}/seat/${seat}/turn/${turn}`, `match/${id}/seat/${seat}/turn/${turn}.html`);

  map = (id: string, viewer: Viewer, turn: Turn): string | undefined =>
    this.page(`match/${id}/map/${viewer ?? 'world'}/${turn}.svg`);

  media = (id: string, name: string): string => this.page(`media/${id}/${name}`) ?? `media/${name}`;
  recap = (id: string): string => this.page(`bench/matches/${id}/recap`, `match/${id}/recap.json`) ?? 'recap.json';

  transcript = (id: string, { transcript, transcriptFile = transcript }: Reported): string | undefined =>
    transcript && (this.page(`bench/matches/${id}/${transcript}`, `match/${id}/${transcript}`) ?? transcriptFile);

  private page(served: string, file: string = served): string | undefined {
    return this.home === 'directory' ? undefined : this.root + (this.home === 'server' ? served : file);
  }
}

export const LinksContext = createContext(new Links('server'));
export const useLinks = (): Links => useContext(LinksContext);
