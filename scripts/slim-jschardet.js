// jschardet's tables of languages take 700 kB, and we read three encodings. A bundle gets the rest as zeros.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { constants, deflateSync } from 'node:zlib';

const FOLDER = resolve('node_modules/jschardet/build');

/** Those of src/data/formats/text.ts. */
const WANTED = /\/(utf-8|utf-16|cp1252|windows-1252)/;

let slimmed;

async function slim(path) {
  const load = (name) => import(pathToFileURL(`${FOLDER}/models/${name}`).href);
  const [{ readBytes }, { parseModelsBin }] = await Promise.all(
    ['models.bin.js', '_format.js'].map(load),
  );
  const bytes = readBytes();
  for (const [name, table] of parseModelsBin(bytes).models) if (!WANTED.test(name)) table.fill(0);
  // Its own inflater knows only the fixed code.
  const packed = deflateSync(bytes, { strategy: constants.Z_FIXED });
  const data = `const data = "${packed.toString('base64')}"`;
  return { contents: readFileSync(path, 'utf8').replace(/const data = "[^"]*"/, data) };
}

export const slimJschardet = {
  name: 'slim-jschardet',
  setup(bundler) {
    bundler.onResolve({ filter: /^#jschardet$/ }, () => ({ path: `${FOLDER}/index.js` }));
    bundler.onResolve({ filter: /runtime\/decompress\.js$/ }, () => ({
      path: `${FOLDER}/runtime/decompress.browser.js`,
    }));
    bundler.onLoad({ filter: /models\.bin\.js$/ }, ({ path }) => (slimmed ??= slim(path)));
  },
};
