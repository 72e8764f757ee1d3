// Bundles the program into dist/. A match starts eight Node processes, and a bundle loads several times
// faster than node_modules does. Plain JavaScript, because npm may run it on an older Node.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

rmSync(`${root}dist`, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { meerkat: 'cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node24',
  external: ['@napi-rs/canvas'],
  define: { 'process.env.FLUENTFFMPEG_COV': 'false' },
  // Bundled CommonJS libraries still require Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  logLevel: 'warning',
});
