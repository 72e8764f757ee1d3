import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Undefined for a process that has ended, or that belongs to another user. */
function readProcess(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    const argv = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    const role = argv[0].endsWith('freeciv-server')
      ? 'engine'
      : argv[argv.findIndex((word) => word.endsWith('meerkat.js')) + 1];

    return { pid, parent: Number(fields[1]), nice: Number(fields[16]), argv, role };
  } catch {
    return undefined;
  }
}

export const isRunning = ({ pid }) => readProcess(pid) !== undefined;

/** The processes below one: `{pid, parent, role, argv, nice}`. A role is a meerkat command, or `engine`. */
export function descendants(pid, role = undefined) {
  const all = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readProcess(Number(name))) || []);
  const below = (parent) =>
    all.filter((child) => child.parent === parent).flatMap((child) => [child, ...below(child.pid)]);
  return below(pid).filter((child) => role === undefined || child.role === role);
}

export function environmentOf({ pid }) {
  const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').filter(Boolean);
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}

/** CPU time so far, over all its threads, to the nanosecond. */
export function cpuMsOf({ pid }) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, id) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );
}

/** `VmRSS` is now, `VmHWM` the peak. */
export function megabytesOf({ pid }, field = 'VmRSS') {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

/** A server's open files, pipes and sockets, but for its callers' connections. */
export function openFilesOf({ pid, url }) {
  const port = Number(new URL(url).port).toString(16).toUpperCase().padStart(4, '0');
  const sockets = readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const callers = sockets.filter(([, local]) => local?.endsWith(`:${port}`)).map((fields) => `socket:[${fields[9]}]`);
  const open = readdirSync(`/proc/${pid}/fd`).map((descriptor) => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
  return open.filter((target) => !callers.includes(target));
}
