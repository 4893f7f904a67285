// Bundles the report's script and style, with the licences of the libraries that end up inside.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { licences } from './licences.js';

const PAGE = 'src/report/page';
const BUNDLE = 'dist/src/report/bundle';

export async function buildPage() {
  if (!isStale()) return;
  const { build } = await import('esbuild');
  const { metafile } = await build({
    entryPoints: ['main.ts', 'style.css'].map((name) => ({
      in: join(PAGE, name),
      out: BUNDLE,
    })),
    outdir: '.',
    bundle: true,
    minify: true,
    target: 'es2022',
    metafile: true,
  });
  const script = `${BUNDLE}.js`;
  const text = `/*\n${licences(metafile.outputs[script].inputs)}\n*/\n${readFileSync(script, 'utf8')}`;
  // The page's policy names the script by its hash, and a browser drops carriage returns first.
  writeFileSync(script, text.replaceAll('\r', ''));
  if (/<\/script|<!--/i.test(text)) throw new Error(`${script} would end its own <script>.`);
}

function isStale() {
  const targets = [`${BUNDLE}.js`, `${BUNDLE}.css`];
  if (!targets.every((target) => existsSync(target))) return true;
  // The page shares code with other folders, such as the writer of CSV.
  const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
  return [...sources, 'scripts/build-page.js', 'package.json'].some(
    (source) => statSync(source).mtimeMs > statSync(targets[0]).mtimeMs,
  );
}
