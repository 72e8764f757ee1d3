// Bundles the program into dist/. A match starts eight Node processes, and a bundle loads several times
// faster than node_modules does. Plain JavaScript, because npm may run it on an older Node.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { startUpPlugins } from './start-up-plugins.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

const options = {
  absWorkingDir: root,
  outdir: dist,
  write: false,
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  format: 'esm',
  platform: 'node',
  target: 'node24',
  external: ['@napi-rs/canvas'],
  plugins: startUpPlugins,
  define: {
    'process.env.FLUENTFFMPEG_COV': 'false',
    __filename: 'import.meta.filename',
    __dirname: 'import.meta.dirname',
  },
  // Bundled CommonJS libraries still require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  logLevel: 'warning',
};

// Creating a match waits for its barrier to load. Bundled apart, that is a few files and not forty shared chunks.
const barrierApart = {
  name: 'barrier-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /barrier\/main\.ts$/ }, () => ({ path: './barrier.js', external: true })),
};

const bundles = await Promise.all([
  build({ ...options, entryPoints: { barrier: 'engine-image/barrier/main.ts' } }),
  build({
    ...options,
    entryPoints: { meerkat: 'cli/main.ts' },
    plugins: [barrierApart, ...startUpPlugins],
  }),
]).catch(() => process.exit(1));
const outputFiles = bundles.flatMap((bundle) => bundle.outputFiles);

// Each file is swapped in whole, the entry last, because a running server starts its children from here.
mkdirSync(dist, { recursive: true });
const isEntry = (file) => basename(file.path) === 'meerkat.js';
for (const file of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
  const draft = `${file.path}.${process.pid}`;
  writeFileSync(draft, file.contents);
  renameSync(draft, file.path);
}
const current = new Set(outputFiles.map((file) => basename(file.path)));
for (const name of readdirSync(dist)) {
  if (name.endsWith('.js') && !current.has(name)) rmSync(join(dist, name), { force: true });
}
