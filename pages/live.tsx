import { hash } from 'node:crypto';
import { type ComponentChildren, Fragment, h, type VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';

/** The source of a page's script, from functions written to run in a browser. */
export const scriptOf = (...parts: (() => void)[]): string => parts.map((part) => `(${part})();`).join('\n');

/** Makes `follow` keep the page up to date. When the stage changes, the page is loaded afresh. */
export function Following({ stage }: { stage: string }): VNode {
  return (
    <p id="lost" class="tag warn" role="status" data-stage={stage} hidden>
      The server is not answering, so this page may be out of date.
    </p>
  );
}

/** A part that `follow` swaps when its content has changed. */
export function Live({
  id,
  class: classes,
  children,
}: {
  id: string;
  class?: string;
  children: ComponentChildren;
}): VNode {
  const html = renderToString(h(Fragment, null, children));
  return <section id={id} class={classes} data-live={hash('sha1', html)} dangerouslySetInnerHTML={{ __html: html }} />;
}
