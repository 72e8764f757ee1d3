// What goes into Node's start-up snapshot besides Node itself: the modules that meerkat uses and snapshots support.
// A worker thread that loads one of them aborts such a Node, so meerkat uses child processes and no workers.
for (const name of 'crypto dns fs/promises net os stream/promises timers/promises url util v8 zlib'.split(' ')) {
  require(`node:${name}`);
}
