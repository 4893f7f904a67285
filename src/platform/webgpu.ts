/** Finds WebGPU adapters: the platform's own, or else Dawn's, from the optional `webgpu` package. */
import { existsSync } from 'node:fs';
import { messageOf } from './errors.js';
import { noDriver, notAllotted, wouldNotStart, type NoAdapter } from './gpu-advice.js';
import {
  installedGpu,
  namesIn,
  nvidiaAllotment,
  ownNvidiaCards,
  showingOnly,
  showsGpu,
} from './gpu-cards.js';

export interface AdapterDescription {
  /** The hardware's name. A software adapter's ends in "(software)". */
  readonly name: string;
  readonly software: boolean;
}

export interface FoundAdapter extends AdapterDescription {
  readonly found: true;
  /** It gives one device. Search again for another. */
  readonly adapter: GPUAdapter;
}

export type AdapterSearch = FoundAdapter | NoAdapter;

export type AdapterList =
  { readonly found: true; readonly adapters: readonly AdapterDescription[] } | NoAdapter;

/** How a process of its own reaches one GPU. */
export interface Card {
  readonly name: string;
  readonly variables: Readonly<Record<string, string>>;
}

/** Where adapters come from. */
interface Source {
  /** The most capable first. Cards that are alike have one name, which gives the first of them. */
  readonly names: readonly string[];
  /** Why some cards are not among them. */
  readonly exclusion?: NoAdapter | undefined;
  request(name: string): Promise<GPUAdapter | null>;
}

const FASTEST: GPURequestAdapterOptions = { powerPreference: 'high-performance' };

const NVIDIA_NAME = /^(NVIDIA|Tesla|Quadro|GeForce|GRID)/;

/** Read once, because gpu.js needs Dawn to be put in the same place later. */
const platformGpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;

let source: Promise<Source> | undefined;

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

/** It loads no driver, and so is quick and quiet. */
export function mayHaveGpu(): boolean {
  return platformGpu !== undefined || process.platform !== 'linux' || showsGpu();
}

/**
 * The GPUs of an adapter's name that can be told apart, and how many have that name. Dawn gives the
 * first of a name, so the rest need a driver that hides the others, and a job's share must be known.
 */
export async function cardsNamed(name: string): Promise<{ cards: Card[]; alike: number }> {
  const list = await listAdapters();
  const alike = list.found ? list.adapters.filter((adapter) => adapter.name === name).length : 0;
  const own = alike > 1 && NVIDIA_NAME.test(name) ? ownNvidiaCards() : [];
  const cards = own
    .filter(({ model }) => own.length === alike || model === name)
    .map(({ id }) => ({ name, variables: { CUDA_VISIBLE_DEVICES: id } }));
  return { cards: cards.length > 0 ? cards : [{ name, variables: {} }], alike };
}

/** Why a GPU that this machine has cannot be used, if that is so. It never throws. */
export async function findUnusableGpu(): Promise<NoAdapter | undefined> {
  const best = await findAdapter();
  const maker = installedGpu();
  if (maker === undefined || (best.found && !best.software)) return undefined;
  return search((from) => Promise.resolve(from.exclusion ?? noDriver(maker)));
}

async function search<Result>(
  look: (from: Source) => Promise<Result | NoAdapter>,
): Promise<Result | NoAdapter> {
  try {
    const from = await (source ??= platformGpu ? platformSource(platformGpu) : dawnSource());
    return from.names.length > 0 ? await look(from) : (from.exclusion ?? noDriver(installedGpu()));
  } catch (error) {
    return wouldNotStart(error);
  }
}

async function open(from: Source, hardware: string): Promise<AdapterSearch> {
  const adapter = await from.request(hardware);
  if (adapter === null) return noDriver(installedGpu());
  const software = adapter.info.isFallbackAdapter;
  const name = software ? `${hardware} (software)` : hardware;
  return { found: true, adapter, name, software };
}

async function openAll(from: Source): Promise<FoundAdapter[]> {
  const searches = await Promise.all(from.names.map((name) => open(from, name)));
  return searches.filter((result) => result.found);
}

async function platformSource(gpu: GPU): Promise<Source> {
  const info = (await gpu.requestAdapter(FASTEST))?.info;
  const names = info ? [info.description || `${info.vendor} ${info.architecture}`] : [];
  return { names, request: () => gpu.requestAdapter(FASTEST) };
}

async function dawnSource(): Promise<Source> {
  if (surelyHasNoDriver()) return { names: [], request: () => Promise.resolve(null) };
  const { create } = await import('webgpu');
  const allotment = nvidiaAllotment();

  // An instance that is collected takes its devices with it, so all are kept. An idle one does not
  // keep the process alive.
  const instances = new Map<string, GPU>();
  const request = (name: string): Promise<GPUAdapter | null> =>
    showingOnly(allotment?.minors ?? [], () => {
      const gpu = instances.get(name) ?? create([`adapter=${name}`]);
      instances.set(name, gpu);
      return gpu.requestAdapter(FASTEST);
    });

  // Dawn names its adapters only in the error for a name that matches none.
  const names = await request('(none)').then(
    () => [],
    (error: unknown) =>
      Array.from(messageOf(error).matchAll(/name: '(.*)'$/gm), (match) => match[1]),
  );
  const others = names.filter((name) => !NVIDIA_NAME.test(name));
  return allotment && names.length - others.length > allotment.count
    ? { names: others, exclusion: notAllotted(allotment.count), request }
    : { names, request };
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
    !manifests.some((folder) => namesIn(folder).length > 0)
  );
}
