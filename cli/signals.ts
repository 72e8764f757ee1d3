/** Aborts on Ctrl-C, SIGTERM or a closed terminal, and leaves it to the command to clean up and exit. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new Error('interrupted')));
  return controller.signal;
}
