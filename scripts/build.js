// Builds `dist`: the TypeScript with tsc, and each AssemblyScript kernel into a WebAssembly module.
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buildForBrowsers } from './build-browser.js';
import { buildCommand } from './build-command.js';
import { buildPage } from './build-page.js';
import { buildVendor } from './build-vendor.js';

const SOURCES = 'kernels/simd';
/** By the module's name. One that belongs to a single model lies beside that model's code. */
const KERNELS = {
  ...Object.fromEntries(readdirSync(SOURCES).map((name) => [name, join(SOURCES, name)])),
  particles: 'src/estimators/particles/kernel',
  screen: 'src/estimators/screen/kernel',
};
const COMMAND = 'dist/src/cli/main.js';

// No collector and no checks: a kernel's memory is laid out once, and never freed.
const ASSEMBLYSCRIPT_FLAGS = [
  '--enable',
  'simd',
  '--runtime',
  'stub',
  '--importMemory',
  '--use',
  'abort=',
  '--noAssert',
  '--uncheckedBehavior',
  'always',
  '-O3',
  '--debug',
  // Vectors pass between a kernel's files, never to the host.
  '--disableWarning',
  '112',
];

function run(script, flags) {
  const path = createRequire(import.meta.url).resolve(script);
  const { status } = spawnSync(process.execPath, [path, ...flags], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** A file, and all that it imports. */
function sourcesOf(file, found = new Set()) {
  if (found.has(file)) return found;
  found.add(file);
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/from '(\..*)'/g))
    sourcesOf(join(dirname(file), `${path}.ts`), found);
  return found;
}

function isStale(target, entry) {
  if (!existsSync(target)) return true;
  const built = statSync(target).mtimeMs;
  return [...sourcesOf(entry), 'scripts/build.js', 'scripts/tune-wasm.js'].some(
    (source) => statSync(source).mtimeMs > built,
  );
}

/** tsc leaves the output of a file that has gone, and `npm pack` would ship it. */
function removeOrphans() {
  for (const name of existsSync('dist') ? readdirSync('dist', { recursive: true }) : []) {
    const stem = /^(.*)\.d\.ts$/.exec(name)?.[1];
    if (stem === undefined || existsSync(`${stem}.ts`)) continue;
    for (const ending of ['.js', '.d.ts']) rmSync(join('dist', stem + ending), { force: true });
  }
}

removeOrphans();
for (const [name, folder] of Object.entries(KERNELS)) {
  const entry = join(folder, 'index.ts');
  const target = join('dist', SOURCES, `${name}.wasm`);
  if (existsSync(entry) && isStale(target, entry)) {
    const { CONSTANT_POOL_END, tuneWasm } = await import('./tune-wasm.js');
    const flags = [...ASSEMBLYSCRIPT_FLAGS, '--memoryBase', String(CONSTANT_POOL_END)];
    run('assemblyscript/bin/asc.js', [entry, '--outFile', target, ...flags]);
    writeFileSync(target, tuneWasm(readFileSync(target)));
  }
}

await buildVendor();
await buildPage();
run('typescript/bin/tsc', []);
await Promise.all([buildCommand(), buildForBrowsers()]);
chmodSync(COMMAND, 0o755);
