// Bundler plugins that keep unused code out of each process's start.
import { readFile } from 'node:fs/promises';
import { builtinModules } from 'node:module';
import { relative } from 'node:path';

/** Importing one of Node's modules reads all its lazy exports, which for node:http alone costs 55 ms. */
const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    const filter = new RegExp(`^(node:)?(${builtinModules.join('|')})$`);
    // One stand-in for each importer, or each would become a shared chunk of its own.
    bundler.onResolve({ filter }, ({ path, kind, importer }) =>
      kind === 'import-statement'
        ? {
            path: path.replace('node:', ''),
            suffix: `?${relative(bundler.initialOptions.absWorkingDir, importer)}`,
            namespace: 'builtin',
          }
        : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('node:${path}');`,
    }));
  },
};

/** Koa asks whether each body is a fetch Response, and naming that global loads a whole HTTP client. None of ours is. */
const koaWithoutFetch = {
  name: 'koa-without-fetch',
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules\/koa\/lib\/(application|response)\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(/typeof (Response|ReadableStream) === 'function'/g, 'false'),
    }));
  },
};

/** zod's translations are most of its size. */
const zodInEnglish = {
  name: 'zod-in-english',
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules\/zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** `debug` looks for this optional package in every folder up to the root. */
const withoutColours = {
  name: 'without-colours',
  setup(bundler) {
    bundler.onResolve({ filter: /^supports-color$/ }, ({ path }) => ({ path, namespace: 'absent' }));
    bundler.onLoad({ filter: /^/, namespace: 'absent' }, () => ({ contents: '' }));
  },
};

export const startUpPlugins = [requireBuiltins, withoutColours, koaWithoutFetch, zodInEnglish];
