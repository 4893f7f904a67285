/** The package's files, which the build puts into the bundle. */
import type * as node from '../assets.js';

/** By their paths from the package's root. WebAssembly is in base 64. */
declare const BUNDLED_ASSETS: Readonly<Record<string, string>>;

export const assetUrl: typeof node.assetUrl = (path) => new URL(path, 'condorcet:/');

export const assetPath: typeof node.assetPath = (path) => assetUrl(path).href;

export const readTextAsset: typeof node.readTextAsset = (path) => BUNDLED_ASSETS[path];

export const packageVersion: typeof node.packageVersion = () => readTextAsset('version');

const compiled = new Map<string, WebAssembly.Module>();

export const simdModule: typeof node.simdModule = (name) => {
  const bytes = (): Uint8Array<ArrayBuffer> =>
    Uint8Array.from(atob(readTextAsset(`dist/kernels/simd/${name}.wasm`)), (byte) =>
      byte.charCodeAt(0),
    );
  const module = compiled.get(name) ?? new WebAssembly.Module(bytes());
  compiled.set(name, module);
  return module;
};
