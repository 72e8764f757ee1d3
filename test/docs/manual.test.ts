// What holds across all pages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/package.ts';
import { meerkat } from '../support/server.ts';

const PAGES = [
  'README.md',
  ...readdirSync(packagePath('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map(packagePath);

const read = (page) => readFileSync(page, 'utf8');
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test('every link leads to a file, and to a heading of it', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  const leadsSomewhere = ({ target, anchor }) =>
    existsSync(target) &&
    (!anchor || [...read(target).matchAll(/^#+ (.*)$/gm)].some(([, heading]) => anchorOf(heading) === anchor));
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test('every command and flag that the pages show exists', async () => {
  const code = PAGES.flatMap((page) =>
    [...read(page).matchAll(/```sh\n(.*?)```|```.*?```|`([^`]+)`/gs)].map(([, block, inline]) => block ?? inline ?? ''),
  );
  const uses = code.flatMap((text) => [...text.matchAll(/(?:^|bin\/|\(|-- |=\S+ )meerkat ([a-z]+)([^\n|#)]*)/gm)]);
  const byCommand = Map.groupBy(uses, ([, command]) => command);
  expect(byCommand.size).toBeGreaterThan(10);
  for (const [command, lines] of byCommand) {
    const { stdout } = await meerkat([command, '--help']);
    expect(stdout).toContain(`Usage: meerkat ${command}`);
    for (const flag of lines.flatMap(([, , rest]) => rest.match(/--[a-z-]+/g) ?? []))
      expect(stdout, `meerkat ${command}`).toContain(flag);
  }
});
