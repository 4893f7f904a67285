// Bundles the library for browsers, and the app. docs/internals/browser.md says how they are laid out.
import { build } from 'esbuild';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { licences } from './licences.js';
import { slimJschardet } from './slim-jschardet.js';

const LIBRARY = 'dist/browser';
const APP = 'dist/web/index.html';
const REPORT_SCRIPT = 'dist/src/report/bundle.js';

const read = (path) => readFileSync(path, 'utf8');
const { version } = JSON.parse(read('package.json'));

/** A module of `src/platform` gives way to its namesake in `browser`, and `gpujs` to a refusal. */
const twins = {
  name: 'twins',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const target = resolve(resolveDir, path.replace(/js$/, 'ts'));
      const twin = join(dirname(target), 'browser', basename(target));
      return existsSync(twin) ? { path: twin } : undefined;
    });
    bundler.onResolve({ filter: /^sav-reader\/dist/ }, ({ path }) => ({
      path: resolve('node_modules', path),
    }));
  },
};

/** A thread reads no file and draws no report, though the definitions of models could load those parts. */
const withoutLazyParts = {
  name: 'without-lazy-parts',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && !/stdin|registry|thread-server/.test(importer)
        ? { external: true }
        : undefined,
    );
  },
};

const inputs = {};

async function bundle(options, constants = {}) {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  const { outputFiles, metafile } = await build({
    bundle: true,
    minify: true,
    target: 'es2023',
    legalComments: 'none',
    write: false,
    metafile: true,
    plugins: [twins, slimJschardet],
    define: Object.fromEntries(define),
    ...options,
  });
  for (const output of Object.values(metafile.outputs)) Object.assign(inputs, output.inputs);
  return outputFiles;
}

const textOf = async (...settings) => (await bundle(...settings))[0].text;

function assets(...paths) {
  const textOfAsset = (path) => readFileSync(path, path.endsWith('.wasm') ? 'base64' : 'utf8');
  return { version, ...Object.fromEntries(paths.map((path) => [path, textOfAsset(path)])) };
}

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);

/** It serves every `Service` that the source declares. */
function threadEntry() {
  const services = filesIn('src', '.ts')
    .filter((path) => !/gpujs|cards/.test(path))
    .flatMap((path) => [...read(path).matchAll(/module: '([^']+)',\s+type: (\w+)/g)])
    .map(([, module, name]) => `'${module}': async () => (await import('./${module}')).${name}`);
  const contents = `import { serve } from './platform/browser/thread-main.js'; serve({ ${services} });`;
  return { stdin: { contents, resolveDir: 'src' }, plugins: [withoutLazyParts, twins] };
}

const hashOf = (script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`;

/** No source of any kind is a URL, so nothing can be fetched or sent. Kernels are compiled at run time. */
function policyFor(script) {
  return [
    "default-src 'none'",
    `script-src ${hashOf(script)} ${hashOf(read(REPORT_SCRIPT))} 'unsafe-eval'`,
    'worker-src blob:',
    'frame-src blob:',
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

/** In JavaScript's strings and expressions, the escape means the same. */
const inline = (script) => script.replace(/<(?=\/?script|!--)/gi, '\\x3c');

async function buildApp(constants) {
  const examples = ['nature.csv', 'two-camps.csv'].map((name) => [name, read(`examples/${name}`)]);
  const [worker, script, style] = await Promise.all([
    textOf({ entryPoints: ['src/web/worker/main.ts'] }, constants).then(inline),
    textOf(
      { entryPoints: ['src/web/page/main.ts'] },
      { EXAMPLE_FILES: Object.fromEntries(examples), BUNDLED_ASSETS: assets() },
    ).then(inline),
    textOf({ entryPoints: ['src/web/page/style.css'], target: 'esnext' }),
  ]);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>condorcet</title>
<style>${style}</style>
${read('src/web/page/body.html').replace('{{version}}', version)}
<script id="worker" type="text/plain">${worker}</script>
<script>${script}</script>
<script type="text/plain">${inline(licences(inputs))}</script>
`;
}

export async function buildForBrowsers() {
  const kernels = filesIn('dist/kernels/simd', '.wasm');
  const constants = {
    BUNDLED_ASSETS: assets(
      ...kernels,
      ...filesIn('kernels/wgsl', '.wgsl'),
      ...[
        REPORT_SCRIPT,
        'dist/src/report/bundle.css',
        'examples/medical.csv',
        'examples/medical-exact.json',
      ],
    ),
    THREAD_SOURCE: await textOf(threadEntry(), {
      BUNDLED_ASSETS: assets(...kernels),
      THREAD_SOURCE: '',
    }),
  };
  const [library, app] = await Promise.all([
    bundle(
      { entryPoints: ['src/index.ts'], outdir: LIBRARY, format: 'esm', splitting: true },
      constants,
    ),
    buildApp(constants),
  ]);
  rmSync(LIBRARY, { recursive: true, force: true });
  const files = [
    ...library,
    { path: APP, text: app },
    { path: `${LIBRARY}/LICENCES.txt`, text: licences(inputs) },
  ];
  for (const { path, text } of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
