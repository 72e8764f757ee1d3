// Changes the page in place, so that the focus, the scrolling and what is open all stay.

import morphdomModule from 'morphdom';
import { on, one, withTurn } from './dom.ts';

// Its types describe an ES module, but are declared as CommonJS.
const morphdom = morphdomModule as unknown as typeof morphdomModule.default;

const POLL_MS = 1500;

let latest = new AbortController();
let shown = location.pathname;

function keepState(old: HTMLElement, fresh: HTMLElement): boolean {
  if (old instanceof HTMLDetailsElement) fresh.toggleAttribute('open', old.open);
  // `data-keep` marks what the user or a script owns.
  return !(old.hasAttribute('data-keep') && fresh.hasAttribute('data-keep')) && !old.isEqualNode(fresh);
}

/** Shows the page at the present address. A later call wins over an earlier one. */
async function load(): Promise<void> {
  latest.abort();
  latest = new AbortController();
  const response = await fetch(location.href, {
    signal: AbortSignal.any([latest.signal, AbortSignal.timeout(20_000)]),
    headers: { accept: 'text/html' },
  });
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  const [main, next] = [one('main'), fresh.querySelector('main')];
  if (!main || !next || response.status === 429 || response.status >= 500) throw new Error(response.statusText);
  const focused = document.activeElement as HTMLElement | null;
  morphdom(main, next, { onBeforeElUpdated: keepState });
  // An element that has moved has lost the focus.
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
  document.title = fresh.title;
  shown = location.pathname;
  document.dispatchEvent(new Event('updated'));
}

const isOvertaken = (error: Error): boolean => error.name === 'AbortError';

async function poll(): Promise<void> {
  const isDragging = one('input:active') !== null;
  if (one('main[data-changes]') && !document.hidden && !isDragging && shown === location.pathname) {
    one('#lost')?.toggleAttribute('hidden', await load().then(() => true, isOvertaken));
  }
  setTimeout(poll, POLL_MS);
}

const loadOrReload = (): Promise<void> => load().catch((error) => void (isOvertaken(error) || location.reload()));

/** A page that is opened from disk may fetch nothing, and is left to the browser. */
function go(address: string): void {
  if (location.protocol === 'file:') location.assign(address);
  else {
    history.pushState(null, '', address);
    void loadOrReload();
  }
}

export function keepUpToDate(): void {
  setTimeout(poll, POLL_MS);
  addEventListener('popstate', () => shown === location.pathname || loadOrReload());
  on<HTMLAnchorElement, 'click'>('click', 'a[data-in-place]', (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.ariaDisabled !== 'true') go(link.href);
  });
  on<HTMLInputElement>('change', 'input[data-turn-link]', (slider) =>
    go(withTurn(slider.dataset.turnLink, slider.value)),
  );
}
