/** Files that ship with the package, found the same way from `src` and from `dist`. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

const manifest = pathToFileURL(
  createRequire(import.meta.url).resolve('condorcet-mcmc/package.json'),
);

/** @param path From the root of the package. */
export function assetUrl(path: string): URL {
  return new URL(path, manifest);
}

export function assetPath(path: string): string {
  return fileURLToPath(assetUrl(path));
}

export function readTextAsset(path: string): string {
  return readFileSync(assetUrl(path), 'utf8');
}

export function packageVersion(): string {
  return (JSON.parse(readTextAsset('package.json')) as { version: string }).version;
}

const compiled = new Map<string, WebAssembly.Module>();

/** The module that scripts/build.js made of a kernel, compiled once. It can be sent to a thread. */
export function simdModule(name: string): WebAssembly.Module {
  let module = compiled.get(name);
  if (module === undefined) {
    module = new WebAssembly.Module(readFileSync(assetUrl(`dist/kernels/simd/${name}.wasm`)));
    compiled.set(name, module);
  }
  return module;
}
