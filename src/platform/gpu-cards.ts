/** The GPUs that Linux shows, whether or not WebGPU can use them, and which of them are ours to use. */
import {
  accessSync,
  constants,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSystemFile } from './limits.js';

export type Maker = 'NVIDIA' | 'AMD' | 'Intel';

/** By PCI vendor. NVIDIA's driver has device files of its own. */
const MESA_MAKERS: Readonly<Record<string, Maker | undefined>> = {
  '0x1002': 'AMD',
  '0x8086': 'Intel',
};

/** The PCI vendors of virtio's display and VMware's. */
const VIRTUAL_DISPLAYS = ['0x1af4', '0x15ad'];

interface NvidiaCard {
  /** The N of /dev/nvidiaN. */
  readonly minor: number;
  readonly uuid: string;
  readonly bus: string;
  readonly model: string;
}

const UNDESCRIBED = { bus: '', uuid: '', model: '' };

/** What `CUDA_VISIBLE_DEVICES` leaves of NVIDIA's cards. Vulkan does not read it. */
export interface Allotment {
  readonly count: number;
  /** Empty if the system does not say which they are. */
  readonly minors: readonly number[];
}

/** The maker of a GPU that this process is meant to have. */
export function installedGpu(root = '/'): Maker | undefined {
  if (nvidiaCards(root).some((card) => isGranted(root, card)) && nvidiaAllotment(root)?.count !== 0)
    return 'NVIDIA';
  return renderingVendors(root)
    .map((vendor) => MESA_MAKERS[vendor])
    .find((maker) => maker !== undefined);
}

/** Whether there is a device file of any GPU. WSL has one of its own. */
export function showsGpu(root = '/'): boolean {
  return (
    namesIn(join(root, 'dev')).some((name) => /^(nvidia\d+|dxg)$/.test(name)) ||
    renderingVendors(root).some((vendor) => !VIRTUAL_DISPLAYS.includes(vendor))
  );
}

/** Each of NVIDIA's cards that is ours, with the `CUDA_VISIBLE_DEVICES` that leaves only it. */
export function ownNvidiaCards(root = '/'): { model: string; id: string }[] {
  const allotment = nvidiaAllotment(root);
  return nvidiaCards(root)
    .filter((card) => isGranted(root, card))
    .flatMap(({ minor, model }, index) =>
      (allotment?.minors.includes(minor) ?? true) ? { model, id: String(index) } : [],
    );
}

/** `undefined` if every card is ours. As in CUDA, the list ends at its first entry that names no card. */
export function nvidiaAllotment(root = '/'): Allotment | undefined {
  const ids = process.env.CUDA_VISIBLE_DEVICES?.split(',').map((id) => id.trim());
  if (ids === undefined) return undefined;
  const cards = nvidiaCards(root);
  const granted = cards.filter((card) => isGranted(root, card));
  const minors = new Set<number>();
  let count = 0;
  for (const id of ids) {
    if (!/^(\d+$|GPU-)/.test(id)) break;
    const card = granted.find(({ uuid }, index) => uuid.startsWith(id) || index === Number(id));
    if (card) minors.add(card.minor);
    else if (granted.length > 0 && granted.every(({ uuid }) => uuid !== '')) break;
    count++;
  }
  return cards.length > 0 && minors.size === cards.length
    ? undefined
    : { count, minors: [...minors] };
}

/**
 * Runs `load` while NVIDIA's driver would show only these cards. Dawn chooses by name alone, so that
 * is the one way to reach the second of two alike. The driver reads this setting, which NVIDIA's
 * container toolkit uses too, from the home folder as it loads.
 */
export function showingOnly<Result>(minors: readonly number[], load: () => Result): Result {
  if (minors.length === 0) return load();
  const home = mkdtempSync(join(tmpdir(), 'condorcet-'));
  const { HOME, XDG_CACHE_HOME } = process.env;
  try {
    const mask = minors.reduce((bits, minor) => bits + 2 ** minor, 0);
    const rules = [{ pattern: [], profile: ['EGLVisibleDGPUDevices', mask] }];
    mkdirSync(join(home, '.nv'));
    writeFileSync(join(home, '.nv/nvidia-application-profiles-rc'), JSON.stringify({ rules }));
    // Compiled shaders stay where they were.
    process.env.XDG_CACHE_HOME ??= join(homedir(), '.cache');
    process.env.HOME = home;
    return load();
  } finally {
    for (const [name, value] of Object.entries({ HOME, XDG_CACHE_HOME })) {
      if (value === undefined) Reflect.deleteProperty(process.env, name);
      else process.env[name] = value;
    }
    rmSync(home, { recursive: true });
  }
}

function renderingVendors(root: string): string[] {
  return namesIn(join(root, 'dev/dri'))
    .filter((name) => name.startsWith('renderD'))
    .map((name) => readSystemFile(join(root, 'sys/class/drm', name, 'device/vendor')));
}

/** In the order of the PCI bus, which is nvidia-smi's, and CUDA's among cards that are alike. */
function nvidiaCards(root: string): NvidiaCard[] {
  const folder = join(root, 'proc/driver/nvidia/gpus');
  const described = namesIn(folder).map((bus) => {
    const text = readSystemFile(join(folder, bus, 'information'));
    const minor = Number(/^Device Minor:\s+(\d+)/m.exec(text)?.[1]);
    const uuid = /^GPU UUID:\s+(GPU-[\da-f-]+)/m.exec(text)?.[1] ?? '';
    return { bus, minor, uuid, model: /^Model:(.*)/m.exec(text)?.[1].trim() ?? '' };
  });
  return namesIn(join(root, 'dev'))
    .filter((name) => /^nvidia\d+$/.test(name))
    .map((name) => Number(name.slice('nvidia'.length)))
    .map((minor) => described.find((card) => card.minor === minor) ?? { minor, ...UNDESCRIBED })
    .sort((one, other) => one.bus.localeCompare(other.bus, 'en') || one.minor - other.minor);
}

/** A scheduler may forbid the cards of other jobs. CUDA does not count those. */
function isGranted(root: string, { minor }: NvidiaCard): boolean {
  try {
    accessSync(join(root, `dev/nvidia${minor}`), constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** None, where the system has no such folder or keeps it from us. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
