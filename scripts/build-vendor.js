// Bundles some libraries, unchanged, into the package. As a dependency, gpu.js would bring users a second copy
// of Dawn and an OpenGL back end that needs a C++ compiler; the others, 10 MB of builds that we never load.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { licences } from './licences.js';

/** By the bundle's name. `imports` in package.json leads to each. */
const LIBRARIES = {
  // gpu.js does without `gl`.
  'gpu.cjs': { entryPoints: ['gpu.js'], external: ['gl'] },
  'jschardet.js': { entryPoints: ['jschardet'], format: 'esm' },
  'read-excel-file.js': {
    entryPoints: ['read-excel-file/universal'],
    format: 'esm',
    platform: 'browser',
  },
};

export async function buildVendor() {
  for (const [name, options] of Object.entries(LIBRARIES)) {
    const outfile = `dist/vendor/${name}`;
    const built = existsSync(outfile) ? statSync(outfile).mtimeMs : 0;
    if (['scripts/build-vendor.js', 'package.json'].every((path) => statSync(path).mtimeMs < built))
      continue;
    const { build } = await import('esbuild');
    const { metafile } = await build({
      outfile,
      bundle: true,
      platform: 'node',
      metafile: true,
      ...options,
    });
    const notice = licences(metafile.outputs[outfile].inputs);
    writeFileSync(outfile, `/*\n${notice}\n*/\n${readFileSync(outfile, 'utf8')}`);
  }
}
