// Bundles the program into dist/. A match starts eight Node processes, and a bundle loads several times
// faster than node_modules does. Plain JavaScript, because npm may run it on an older Node.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

const options = {
  absWorkingDir: root,
  outdir: dist,
  write: false,
  bundle: true,
  splitting: true,
  sourcemap: true,
  sourcesContent: false,
  minifyWhitespace: true,
  minifySyntax: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  external: ['@napi-rs/canvas'],
  define: {
    'process.env.FLUENTFFMPEG_COV': 'false',
    __filename: 'import.meta.filename',
    __dirname: 'import.meta.dirname',
  },
  // Bundled CommonJS libraries still require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  logLevel: 'warning',
};

const forBrowser = { absWorkingDir: root, outdir: dist, write: false, bundle: true, minify: true, target: 'es2022' };

// A shared chunk holds all that any role uses of a library. Bundled apart, a barrier holds only what it uses itself.
const barrierApart = {
  name: 'barrier-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /barrier\/main\.ts$/ }, () => ({ path: './barrier.js', external: true })),
};

const bundles = await Promise.all([
  build({ ...options, entryPoints: { barrier: 'engine-image/barrier/main.ts' } }),
  build({ ...options, entryPoints: { meerkat: 'cli/main.ts' }, plugins: [barrierApart] }),
  // A classic script, since a browser loads no module from disk.
  build({ ...forBrowser, entryPoints: { pages: 'pages/browser/main.ts' } }),
  build({ ...forBrowser, entryPoints: { pages: 'pages/styles/index.css' } }),
]).catch(() => process.exit(1));
const outputFiles = bundles.flatMap((bundle) => bundle.outputFiles);

// Each file is swapped in whole, and the entry last: the launcher takes a new entry to mean a finished build.
mkdirSync(dist, { recursive: true });
const isEntry = (file) => basename(file.path) === 'meerkat.js';
for (const file of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
  const draft = `${file.path}.${process.pid}`;
  writeFileSync(draft, file.contents);
  renameSync(draft, file.path);
}
const current = new Set(outputFiles.map((file) => basename(file.path)));
for (const name of readdirSync(dist)) {
  if (/\.(js|map)$/.test(name) && !current.has(name)) rmSync(join(dist, name), { force: true });
}
