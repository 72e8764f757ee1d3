import { type ChildProcess, spawn } from 'node:child_process';
import { nodeArguments } from './package.ts';

/** The variables that every child inherits. No credential may be named here. */
const INHERITED = ['PATH', 'HOME', 'TMPDIR', 'XDG_CACHE_HOME', 'LANG', 'TZ', 'MEERKAT_LOG_LEVEL'];
const STOP_GRACE_MS = 5000;

export interface ChildOptions {
  env?: NodeJS.ProcessEnv;
  /** More variables to pass on from this process. */
  inherit?: readonly string[];
  /** Stops the child: SIGTERM, then SIGKILL. */
  signal: AbortSignal;
  /** Runs only on the CPU time that live matches leave. */
  background?: boolean;
}

export interface Child {
  process: ChildProcess;
  /** Undefined after exit 0; otherwise how it ended, with its last line of stderr. It never rejects. */
  failure: Promise<string | undefined>;
  /** Aborts once it has ended, well or badly. */
  ended: AbortSignal;
}

/** Ends what a child started too, such as the engine of a barrier that was killed. */
function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The group is already empty.
  }
}

/** Runs `meerkat ARGS…`. The child has an IPC channel, whose closing tells it that this process is gone. */
export function startChild(args: string[], options: ChildOptions): Child {
  return startProgram([process.execPath, ...nodeArguments(...args)], options, { name: args[0], ipc: true });
}

/** Runs any command line. `name` is for the error that `ended` aborts with. */
export function startProgram(
  words: readonly string[],
  { env, inherit = [], signal, background = false }: ChildOptions,
  { name = words[0], ipc = false } = {},
): Child {
  const inherited = Object.fromEntries([...INHERITED, ...inherit].map((name) => [name, process.env[name]]));
  const [command = '', ...args] = background ? ['nice', '-n', '19', ...words] : words;
  const child = spawn(command, args, {
    env: { ...inherited, ...env },
    stdio: ['ignore', 'ignore', 'pipe', ipc ? 'ipc' : 'ignore'],
    // Detaching shields a child from Ctrl-C. A background one stays attached, or Linux would ignore its niceness.
    detached: !background,
  });

  let lastLine = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    process.stderr.write(text);
    lastLine = text.trim().split('\n').at(-1)?.slice(0, 500) || lastLine;
  });

  const stop = (): void => {
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS).unref();
  };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop, { once: true });
  child.on('exit', () => killGroup(child));

  const failure = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, killedBy) => {
      resolve(code === 0 ? undefined : [killedBy ?? `exit ${code}`, lastLine].filter(Boolean).join(': '));
    });
  }).finally(() => signal.removeEventListener('abort', stop));
  const ended = new AbortController();
  void failure.then((how) => ended.abort(new Error(`the ${name} ended: ${how}`)));
  return { process: child, failure, ended: ended.signal };
}
