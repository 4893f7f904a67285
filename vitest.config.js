import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = fileURLToPath(new URL('dist', import.meta.url));

/** `npm run test:long` has these, so that `npm test` takes minutes: all that needs a browser, the manual's commands, and the longest of the engines'. */
const LONG = [
  'test/web/*.test.ts',
  'test/report/{page,tables}.test.ts',
  'test/docs/snippets.test.ts',
  'test/engines/{calibration,kernels}.test.ts',
  'test/engines/extended/{calibration,contract,posterior}.test.ts',
];

const CHOICES = { quick: { exclude: LONG }, long: { include: LONG } };

export default defineConfig(({ mode }) => ({
  // Tests import the sources by name, and get what was built from them, as Node.js loads it.
  // Vitest's own loader turns each use of an import into a call, which slows hot loops severalfold.
  resolve: {
    alias: [{ find: /^(?:\.\.\/)+((?:src|kernels|bench)\/.*\.js)$/, replacement: `${built}/$1` }],
  },
  test: {
    server: { deps: { external: [/\/dist\//] } },
    include: ['test/**/*.test.ts'],
    ...CHOICES[mode],
    // Dawn, the native WebGPU library, is not safe to load in several threads of one process.
    pool: 'forks',
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
