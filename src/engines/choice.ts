/** From what the user asked for to an open engine. The choice never depends on timing or threads. */
import type { Model } from '../models/model.js';
import { EngineUnavailableError, InputError, type Warning } from '../platform/errors.js';
import { findAdapter, findUnusableGpu } from '../platform/webgpu.js';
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
  webgpu: 30,
  'gpujs:webgpu': 0.5,
  'gpujs:webasm': 0.2,
  'gpujs:cpu': 0.1,
};
const SOFTWARE_ADAPTER_SPEED = 0.05;

export interface ChosenEngine {
  readonly engine: Engine;
  readonly isHardwareGpu: boolean;
  /** Beside one core of `simd`. It is a constant, so that defaults repeat. */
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
  const open = async (
    name: EngineName,
    isHardwareGpu: boolean,
    warnings: Warning[] = [],
  ): Promise<ChosenEngine> => ({
    engine: await openEngine(name, setup),
    isHardwareGpu,
    speed: name.endsWith('webgpu') && !isHardwareGpu ? SOFTWARE_ADAPTER_SPEED : SPEEDS[name],
    isGeneral: name.startsWith('gpujs'),
    warnings,
  });
  const { device } = setup;

  if (choice !== 'auto' && choice !== 'gpujs') {
    if (choice.endsWith('webgpu')) return open(choice, await hasHardwareGpu(device));
    if (device !== undefined)
      throw new InputError(
        `--device names a GPU, and the ${choice} engine uses none. Drop one of them.`,
      );
    return open(choice, false);
  }

  const [onGpu, onCpu] =
    choice === 'auto' ? (['webgpu', 'simd'] as const) : (['gpujs:webgpu', 'gpujs:webasm'] as const);
  if (device !== undefined) {
    await requireHardwareGpu(onGpu, device);
    return open(onGpu, true);
  }
  if (choice === 'auto' && work < GPU_WORTHY_WORK) return open(onCpu, false);
  if (!(await hasHardwareGpu())) return open(onCpu, false, await unusableGpuWarnings(onCpu));
  try {
    const chosen = await open(onGpu, true);
    const reason = model && chosen.engine.refusal?.(model);
    if (!reason) return chosen;
    await chosen.engine.close();
    const remedy = 'Fewer respondents or items would fit it.';
    return await open(onCpu, false, [gpuWarning({ reason, remedy }, onCpu)]);
  } catch (error) {
    if (!(error instanceof EngineUnavailableError)) throw error;
    return open(onCpu, false, [gpuWarning(error, onCpu)]);
  }
}

/** @param standIn The engine that ran in the GPU's place. */
export async function unusableGpuWarnings(standIn?: EngineName): Promise<Warning[]> {
  const problem = await findUnusableGpu();
  return problem ? [gpuWarning(problem, standIn)] : [];
}

function gpuWarning(problem: { reason: string; remedy: string }, standIn?: EngineName): Warning {
  const outcome = standIn ? `, so ${standIn} ran instead` : '';
  return {
    code: 'gpu-unavailable',
    message: `This machine's GPU could not be used (${problem.reason})${outcome}. ${problem.remedy}`,
  };
}

async function hasHardwareGpu(device?: string): Promise<boolean> {
  const search = await findAdapter(device);
  return search.found && !search.software;
}

async function requireHardwareGpu(engine: EngineName, device: string): Promise<void> {
  const search = await findAdapter(device);
  if (!search.found) throw new EngineUnavailableError(engine, search.reason, search.remedy);
  if (search.software) {
    throw new InputError(
      `${search.name} is not a GPU, and is much slower than the CPU engines. To use it anyway, add --engine ${engine}.`,
    );
  }
}
