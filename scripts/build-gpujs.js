// Bundles gpu.js, unchanged, into the package. As a dependency it would bring users a second copy of
// Dawn that it never loads, and an OpenGL back end that needs a C++ compiler.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { licences } from './licences.js';

const BUNDLE = 'dist/vendor/gpu.cjs';

export async function buildGpuJs() {
  const built = existsSync(BUNDLE) ? statSync(BUNDLE).mtimeMs : 0;
  if (['scripts/build-gpujs.js', 'package.json'].every((path) => statSync(path).mtimeMs < built))
    return;
  const { build } = await import('esbuild');
  const { metafile } = await build({
    entryPoints: ['gpu.js'],
    outfile: BUNDLE,
    bundle: true,
    platform: 'node',
    // gpu.js does without it.
    external: ['gl'],
    metafile: true,
  });
  const notice = licences(metafile.outputs[BUNDLE].inputs);
  writeFileSync(BUNDLE, `/*\n${notice}\n*/\n${readFileSync(BUNDLE, 'utf8')}`);
}
