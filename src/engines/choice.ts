/** From what the user asked for to an open engine, by fixed rules. `commands/steps/engine.ts` adds a race. */
import type { Model } from '../models/model.js';
import { EngineUnavailableError, InputError, messageOf, type Warning } from '../platform/errors.js';
import {
  cardsNamed,
  findAdapter,
  findUnusableGpu,
  mayHaveGpu,
  type Card,
  type FoundAdapter,
} from '../platform/webgpu.js';
import type { Engine, EngineSetup } from './engine.js';
import { ENGINE_NAMES, openEngine, type EngineName } from './registry.js';

/** `gpujs` is `gpujs:webgpu` where there is a hardware GPU, and else `gpujs:webasm`. */
export type EngineChoice = 'auto' | 'gpujs' | EngineName;

export const ENGINE_CHOICES: readonly EngineChoice[] = ['auto', 'gpujs', ...ENGINE_NAMES];

/**
 * A job of this many response-sweeps takes `simd` a few seconds on a laptop, which is what it
 * takes to repay starting a GPU and compiling its shaders.
 */
export const GPU_WORTHY_WORK = 1e10;

const SPEEDS: Record<EngineName, number> = {
  simd: 1,
  webgpu: 1,
  'gpujs:webgpu': 0.5,
  'gpujs:webasm': 0.2,
  'gpujs:cpu': 0.1,
};
const LARGE_GPU_SPEED = 30;
const SOFTWARE_ADAPTER_SPEED = 0.05;

/**
 * The GPUs that get runs of many chains. Any other, such as one within a processor, gets a CPU's. This goes
 * by name and not by a timing, whose noise would keep a seed from repeating a run.
 */
const LARGE_GPUS = [
  /^(NVIDIA|Tesla|Quadro|GeForce|GRID)(?!.* (MX|GT) ?\d)/i,
  /Instinct|Radeon(\(TM\))? (RX \d{3}|Pro|AI)/i,
  /Arc.* [AB]\d\d/,
  /Apple M\d+ (Pro|Max|Ultra)/,
];

export interface ChosenEngine {
  readonly engine: Engine;
  readonly isSoftware: boolean;
  readonly isLargeGpu: boolean;
  /** Beside one core of `simd`, for sizing a run. It follows from the engine and the device's name. */
  readonly speed: number;
  /** Whether it is one of gpujs's, which are slow on a CPU. */
  readonly isGeneral: boolean;
  readonly warnings: Warning[];
}

/**
 * @param work The job's size in response-sweeps, at the chain count that a GPU would run.
 * @param model What is to be fitted. `auto` takes no GPU that would refuse it.
 */
export async function chooseEngine(
  choice: EngineChoice,
  work: number,
  setup: EngineSetup,
  model?: Model,
): Promise<ChosenEngine> {
  const device = namesIn(setup).at(0);
  const open = async (name: EngineName, warnings: Warning[] = []): Promise<ChosenEngine> => {
    const engine = await openEngine(name, name === 'webgpu' ? { ...setup, device } : setup);
    return { engine, ...classOf(name, engine.device), warnings };
  };

  if (choice !== 'auto' && choice !== 'gpujs') {
    if (device !== undefined && !choice.endsWith('webgpu'))
      throw new InputError(
        `--device names a GPU, and the ${choice} engine uses none. Drop one of them.`,
      );
    return open(choice);
  }

  const [onGpu, onCpu] =
    choice === 'auto' ? (['webgpu', 'simd'] as const) : (['gpujs:webgpu', 'gpujs:webasm'] as const);
  if (device !== undefined) {
    await requireHardwareGpu(onGpu, device);
    return open(onGpu);
  }
  if ((choice === 'auto' && work < GPU_WORTHY_WORK) || !mayHaveGpu()) return open(onCpu);
  if (!(await hasHardwareGpu())) return open(onCpu, await unusableGpuWarnings(onCpu));
  try {
    const chosen = await open(onGpu);
    const reason = model && chosen.engine.refusal?.(model);
    if (!reason) return chosen;
    await chosen.engine.close();
    const remedy = 'Fewer respondents or items would fit it.';
    return await open(onCpu, [gpuWarning({ reason, remedy }, onCpu)]);
  } catch (error) {
    if (!(error instanceof EngineUnavailableError)) throw error;
    return open(onCpu, [gpuWarning(error, onCpu)]);
  }
}

export function classOf(
  name: EngineName,
  device: string,
): Omit<ChosenEngine, 'engine' | 'warnings'> {
  const isSoftware = name.endsWith('webgpu') && device.endsWith('(software)');
  const isLargeGpu = name.endsWith('webgpu') && LARGE_GPUS.some((kind) => kind.test(device));
  const usual = name === 'webgpu' && isLargeGpu ? LARGE_GPU_SPEED : SPEEDS[name];
  const speed = isSoftware ? SOFTWARE_ADAPTER_SPEED : usual;
  return { isSoftware, isLargeGpu, speed, isGeneral: name.startsWith('gpujs') };
}

/**
 * `webgpu` on up to `most` GPUs of the kind that it has, or on each of several that `device` names.
 * Any other engine stays as it is. Only the result is to be closed.
 */
export async function onSeveralGpus(
  chosen: ChosenEngine,
  most: number,
  setup: EngineSetup,
): Promise<ChosenEngine> {
  const { engine } = chosen;
  const named = namesIn(setup);
  if (engine.name !== 'webgpu' || Math.max(most, named.length) < 2) return chosen;
  const { openOnCards } = await import('./webgpu/cards.js');
  const openOn = async (cards: readonly Card[]): Promise<ChosenEngine> => ({
    ...chosen,
    engine: await openOnCards(engine, cards, setup.threads),
  });
  if (named.length > 1) {
    try {
      const adapters = await Promise.all(named.map((part) => requireAdapter('webgpu', part)));
      const kinds = await Promise.all(adapters.map(({ name }) => cardsNamed(name)));
      return await openOn(kinds.flatMap(({ cards }) => cards));
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  const { cards, alike } = await cardsNamed(engine.device);
  const alone = (reason: string): ChosenEngine => {
    const message = `Of ${alike} × ${engine.device}, only one is used, since ${reason}. To use all, give each a --shard, and merge those.`;
    return { ...chosen, warnings: [...chosen.warnings, { code: 'gpus-unused', message }] };
  };
  if (alike < 2) return chosen;
  if (cards.length < 2)
    return alone("only NVIDIA's cards on Linux can be told apart, and from another job's");
  try {
    return await openOn(cards.slice(0, most));
  } catch (error) {
    return alone(`they would not open one by one (${messageOf(error)})`);
  }
}

/** @param standIn The engine that ran in the GPU's place. */
export async function unusableGpuWarnings(standIn?: EngineName): Promise<Warning[]> {
  const problem = await findUnusableGpu();
  return problem ? [gpuWarning(problem, standIn)] : [];
}

export function gpuWarning(
  problem: { reason: string; remedy: string },
  standIn?: EngineName,
): Warning {
  const outcome = standIn ? `, so ${standIn} ran instead` : '';
  return {
    code: 'gpu-unavailable',
    message: `This machine's GPU could not be used (${problem.reason})${outcome}. ${problem.remedy}`,
  };
}

/** `--device` joins several with plus signs. */
function namesIn({ device = '' }: EngineSetup): string[] {
  return device
    .split('+')
    .map((name) => name.trim())
    .filter((name) => name !== '');
}

async function hasHardwareGpu(): Promise<boolean> {
  const search = await findAdapter();
  return search.found && !search.software;
}

async function requireAdapter(engine: EngineName, device: string): Promise<FoundAdapter> {
  const search = await findAdapter(device);
  if (!search.found) throw new EngineUnavailableError(engine, search.reason, search.remedy);
  return search;
}

async function requireHardwareGpu(engine: EngineName, device: string): Promise<void> {
  const search = await requireAdapter(engine, device);
  if (search.software) {
    throw new InputError(
      `${search.name} is not a GPU, and is much slower than the CPU engines. To use it anyway, add --engine ${engine}.`,
    );
  }
}
