// Bundles the command over tsc's `main.js`. Node.js takes longer over 250 modules than a small fit takes to sample.
import { build } from 'esbuild';
import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

const FOLDER = 'dist/src/cli';
const INJECTED = 'dist/usual.js';

/** What nearly every fit loads. Any other module is still loaded only when it is needed. */
const USUAL = [
  'cli/present-fit',
  'commands/fit',
  'data/read',
  'definitions/gcm',
  'engines/simd/engine',
];

export async function buildCommand() {
  rmSync(`${FOLDER}/chunks`, { recursive: true, force: true });
  // Modules share a chunk if the same entry points reach them, and all of those reach what is injected.
  const imports = USUAL.map((name) => `import ${JSON.stringify(resolve(`src/${name}.ts`))};`);
  writeFileSync(INJECTED, imports.join('\n'));
  await build({
    entryPoints: ['src/cli/main.ts'],
    inject: [INJECTED],
    outdir: FOLDER,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    external: ['#*'],
  });
}
