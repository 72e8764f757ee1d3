/**
 * Runs in the browser, from its source text, so it refers to nothing outside itself. While the page has a
 * `data-stage`, it fetches the page again and swaps each `data-live` part whose value has changed.
 */
export function follow(): void {
  const stageOf = (page: Document): string | undefined =>
    page.querySelector<HTMLElement>('[data-stage]')?.dataset.stage;
  const stage = stageOf(document);

  function swap(old: HTMLElement, next: HTMLElement): void {
    const opened = [...old.querySelectorAll('details')].map(({ open }) => open);
    const scrolled = [...old.querySelectorAll('.scroll, .feed')].map(({ scrollTop, scrollLeft }) => ({
      scrollTop,
      scrollLeft,
    }));
    old.replaceWith(next);
    for (const [index, details] of next.querySelectorAll('details').entries()) details.open = opened[index] ?? false;
    for (const [index, box] of next.querySelectorAll('.scroll, .feed').entries()) Object.assign(box, scrolled[index]);
  }

  async function refresh(): Promise<void> {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(20_000) });
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
    if (stageOf(fresh) !== stage) return location.reload();
    for (const next of fresh.querySelectorAll<HTMLElement>('[data-live]')) {
      const old = document.getElementById(next.id);
      if (old && old.dataset.live !== next.dataset.live) swap(old, next);
    }
    document.dispatchEvent(new Event('refreshed'));
  }

  async function poll(): Promise<void> {
    const lost =
      !document.hidden &&
      (await refresh().then(
        () => false,
        () => true,
      ));
    document.getElementById('lost')?.toggleAttribute('hidden', !lost);
    setTimeout(poll, 1500);
  }

  if (stage) setTimeout(poll, 1500);
}
