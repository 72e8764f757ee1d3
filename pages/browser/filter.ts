import { holdsEveryWord } from '../search.ts';
import { all, one } from './dom.ts';

// Searches a list that is on the page whole. The search is kept in the address, so it survives reload and Back.

const CONTEXT = 100;

/** Shows the place in a long text where the first word of the search is. */
function showExcerpt(excerpt: HTMLElement, search: string): void {
  const text = excerpt.dataset.text ?? '';
  const [word = ''] = search.trim().split(/\s+/);
  const at = word ? text.toLowerCase().indexOf(word.toLowerCase()) : -1;
  const mark = document.createElement('mark');
  mark.textContent = text.slice(at, at + word.length);
  const before = `${at > CONTEXT ? '…' : ''}${text.slice(Math.max(0, at - CONTEXT), at)}`;
  const after = text.slice(at + word.length, at + word.length + CONTEXT);
  excerpt.replaceChildren(...(at < 0 ? [text.slice(0, 2 * CONTEXT)] : [before, mark, after]));
}

function apply(form: HTMLFormElement): void {
  const given = [...new FormData(form)].flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const { q = '', ...choices } = Object.fromEntries(given) as Record<string, string>;
  const items = all(form.dataset.filters ?? '');
  for (const item of items) {
    const [excerpt] = all('[data-text]', item);
    const fits = Object.entries(choices).every(([name, value]) => item.dataset[name] === value);
    item.hidden = !fits || !holdsEveryWord(item.dataset.words ?? excerpt?.dataset.text ?? '', q);
    if (excerpt && !item.hidden) showExcerpt(excerpt, q);
  }
  one('#found')?.replaceChildren(`${items.filter(({ hidden }) => !hidden).length} of ${items.length} shown`);
  history.replaceState(null, '', given.length > 0 ? `?${new URLSearchParams(given)}` : location.pathname);
}

export function filterLists(): void {
  const form = one<HTMLFormElement>('form[data-filters]');
  if (!form) return;
  for (const field of all<HTMLInputElement>('[name]', form))
    field.value = new URLSearchParams(location.search).get(field.name) ?? '';
  if (location.search) apply(form);
  form.addEventListener('input', () => apply(form));
  form.addEventListener('submit', (event) => event.preventDefault());
}
