// Matches are created and deleted, at every stage of their start, and then the server gets Ctrl-C amid some more.
import { chmod, readdir, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { dice } from '../faults/dice.ts';
import { descendants, isRunning, megabytesOf, openFilesOf } from '../support/processes.ts';
import { scratchDirectory, startServer } from '../support/server.ts';
import { timed } from './measure.ts';

const MATCHES = 200;
const AT_ONCE = 4;
const LONGEST_LIFE_MS = 1500;
const SETTLE_MS = 3000;
const ORDER = { scenario: 'arena-short', challengers: ['a'] };

export default async function churn() {
  const temporary = await scratchDirectory();
  await chmod(temporary, 0o711);
  const server = await startServer({ render: false, env: { TMPDIR: temporary } });
  const listed = async () => (await server.harness('GET', '/bench/matches')).body;
  const folders = async () => (await readdir(temporary)).filter((name) => name.startsWith('meerkat')).length;
  await listed();
  const openAtFirst = openFilesOf(server).length;

  const { below } = dice(1);
  const statuses = [];
  const round = async () => {
    const creating = Array.from({ length: AT_ONCE }, () => server.harness('POST', '/bench/matches', ORDER));
    while ((await listed()).length < AT_ONCE);
    const deleteSoon = ({ match }) =>
      sleep(below(LONGEST_LIFE_MS)).then(() => server.harness('DELETE', `/bench/matches/${match}`));
    await Promise.all((await listed()).map(deleteSoon));
    statuses.push(...(await Promise.all(creating)).map(({ status }) => status));
  };
  const { ms } = await timed(async () => {
    while (statuses.length < MATCHES) await round();
  });
  await sleep(SETTLE_MS);
  const left = {
    processes: descendants(server.pid).length,
    'open files and sockets': openFilesOf(server).length - openAtFirst,
    'temporary folders': await folders(),
  };
  const megabytes = megabytesOf(server);

  await server.create(ORDER);
  const interrupted = server.create(ORDER).catch(() => {});
  while (descendants(server.pid, 'barrier').length < 2) await sleep(5);
  const children = descendants(server.pid);
  await Promise.all([server.stop('SIGINT'), interrupted]);
  left['processes and folders, after Ctrl-C'] = children.filter(isRunning).length + (await folders());
  await rm(temporary, { recursive: true });

  return [
    { name: `${MATCHES} matches, created and deleted`, value: ms / 1000, unit: 's' },
    { name: '  deleted before they had started', value: statuses.filter((status) => status === 410).length, unit: '' },
    { name: "the server's memory afterwards", value: megabytes, unit: 'MB' },
    ...Object.entries(left).map(([what, value]) => ({ name: `left: ${what}`, value, unit: '', target: { atMost: 0 } })),
  ];
}
