/** Finds WebGPU adapters: the platform's own, or else Dawn's, from the optional `webgpu` package. */
import { existsSync, readdirSync } from 'node:fs';
import { messageOf } from './errors.js';

export interface AdapterDescription {
  /** The hardware's name. A software adapter's ends in "(software)". */
  readonly name: string;
  readonly software: boolean;
}

export interface FoundAdapter extends AdapterDescription {
  readonly found: true;
  readonly gpu: GPU;
  /** It gives one device. Search again for another. */
  readonly adapter: GPUAdapter;
}

/** `reason` and `remedy` fit `EngineUnavailableError`. */
export interface NoAdapter {
  readonly found: false;
  readonly reason: string;
  readonly remedy: string;
}

export type AdapterSearch = FoundAdapter | NoAdapter;

export type AdapterList =
  { readonly found: true; readonly adapters: readonly AdapterDescription[] } | NoAdapter;

/** Where adapters come from. */
interface Source {
  /** The most capable first. */
  readonly names: readonly string[];
  gpuFor(name: string): GPU;
}

const FASTEST: GPURequestAdapterOptions = { powerPreference: 'high-performance' };

const NO_ADAPTER: NoAdapter = {
  found: false,
  reason: 'no WebGPU adapter was found',
  remedy: "Install your GPU's driver (on Linux, with Vulkan), or use --engine simd.",
};

/** Read once, because gpu.js needs Dawn to be put in the same place later. */
const platformGpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;

let source: Promise<Source | undefined> | undefined;

/**
 * The most capable adapter, or the first whose name contains `device`, in any case. It never
 * throws, and adds no globals.
 */
export function findAdapter(device?: string): Promise<AdapterSearch> {
  return search(async (from) => {
    const wanted = device?.toLowerCase() ?? '';
    const name = from.names.find((candidate) => candidate.toLowerCase().includes(wanted));
    if (name !== undefined) return open(from, name);
    // The name as we show it may have been given, with its "(software)".
    const adapters = await openAll(from);
    return (
      adapters.find((adapter) => adapter.name.toLowerCase().includes(wanted)) ?? {
        found: false,
        reason: `no WebGPU adapter's name contains "${device ?? ''}"`,
        remedy: `Give --device part of one of these: ${adapters.map((each) => each.name).join('; ')}.`,
      }
    );
  });
}

/** Every adapter, the most capable first. It never throws. */
export function listAdapters(): Promise<AdapterList> {
  return search(async (from) => ({
    found: true,
    adapters: (await openAll(from)).map(({ name, software }) => ({ name, software })),
  }));
}

async function search<Result>(
  look: (from: Source) => Promise<Result | NoAdapter>,
): Promise<Result | NoAdapter> {
  try {
    const from = await (source ??= platformGpu ? platformSource(platformGpu) : dawnSource());
    return from && from.names.length > 0 ? await look(from) : NO_ADAPTER;
  } catch (error) {
    return {
      found: false,
      reason: `WebGPU would not start (${messageOf(error).split('\n')[0]})`,
      remedy: 'Install the optional "webgpu" package for this system, or use --engine simd.',
    };
  }
}

async function open(from: Source, hardware: string): Promise<AdapterSearch> {
  const gpu = from.gpuFor(hardware);
  const adapter = await gpu.requestAdapter(FASTEST);
  if (adapter === null) return NO_ADAPTER;
  const software = adapter.info.isFallbackAdapter;
  const name = software ? `${hardware} (software)` : hardware;
  return { found: true, gpu, adapter, name, software };
}

async function openAll(from: Source): Promise<FoundAdapter[]> {
  const searches = await Promise.all(from.names.map((name) => open(from, name)));
  return searches.filter((result) => result.found);
}

async function platformSource(gpu: GPU): Promise<Source> {
  const info = (await gpu.requestAdapter(FASTEST))?.info;
  const names = info ? [info.description || `${info.vendor} ${info.architecture}`] : [];
  return { names, gpuFor: () => gpu };
}

async function dawnSource(): Promise<Source | undefined> {
  if (surelyHasNoDriver()) return undefined;
  const { create } = await import('webgpu');

  // An instance that is collected takes its devices with it, so all are kept. An idle one does not
  // keep the process alive.
  const instances = new Map<string, GPU>();
  const gpuFor = (name: string): GPU => {
    const gpu = instances.get(name) ?? create([`adapter=${name}`]);
    instances.set(name, gpu);
    return gpu;
  };

  // Dawn names its adapters only in the error for a name that matches none.
  const names = await gpuFor('(none)')
    .requestAdapter(FASTEST)
    .then(
      () => [],
      (error: unknown) =>
        Array.from(messageOf(error).matchAll(/name: '(.*)'$/gm), (match) => match[1]),
    );
  return { names: [...new Set(names)], gpuFor };
}

/**
 * Whether this is a Linux machine with neither a GPU nor a sign of a software driver. Dawn would
 * say so on standard error, and has no switch to stop that.
 */
function surelyHasNoDriver(): boolean {
  const devices = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];
  const manifests = ['/etc', '/usr/share', '/usr/local/share'].map((top) => `${top}/vulkan/icd.d`);
  return (
    process.platform === 'linux' &&
    !Object.keys(process.env).some((name) => name.startsWith('VK_')) &&
    !devices.some((path) => existsSync(path)) &&
    // Vulkan's loader brings an empty folder of its own.
    !manifests.some((folder) => existsSync(folder) && readdirSync(folder).length > 0)
  );
}
