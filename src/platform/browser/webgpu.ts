/** A browser gives one adapter, if any. */
import type * as node from '../webgpu.js';

const NONE = {
  found: false,
  reason: 'this browser offers no WebGPU adapter here',
  remedy: 'WebGPU needs a recent browser, and HTTPS or localhost. Or use --engine simd.',
} as const;

export const findAdapter: typeof node.findAdapter = async (device = '') => {
  const { gpu } = navigator as { gpu?: GPU };
  const adapter = await gpu
    ?.requestAdapter({ powerPreference: 'high-performance' })
    .catch(() => null);
  if (!adapter) return NONE;
  const { description, vendor, architecture, isFallbackAdapter: software } = adapter.info;
  const hardware = description || `${vendor} ${architecture}`.trim() || 'a GPU';
  const name = software ? `${hardware} (software)` : hardware;
  if (name.toLowerCase().includes(device.toLowerCase()))
    return { found: true, adapter, name, software };
  return { found: false, reason: `the browser's adapter is ${name}`, remedy: 'Drop --device.' };
};

export const listAdapters: typeof node.listAdapters = async () => {
  const search = await findAdapter();
  return search.found
    ? { found: true, adapters: [{ name: search.name, software: search.software }] }
    : search;
};

export const mayHaveGpu: typeof node.mayHaveGpu = () => 'gpu' in navigator;

export const cardsNamed: typeof node.cardsNamed = (name) =>
  Promise.resolve({ cards: [{ name, variables: {} }], alike: 1 });

export const findUnusableGpu: typeof node.findUnusableGpu = () => Promise.resolve(undefined);
