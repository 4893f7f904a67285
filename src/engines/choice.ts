/** From what the user asked for to an open engine. The choice never depends on timing or threads. */
import { EngineUnavailableError, InputError, type Warning } from '../platform/errors.js';
import { findAdapter } from '../platform/webgpu.js';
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
  readonly warnings: Warning[];
}

/** @param work The job's size in response-sweeps, at the chain count that a GPU would run. */
export async function chooseEngine(
  choice: EngineChoice,
  work: number,
  setup: EngineSetup,
): Promise<ChosenEngine> {
  const open = async (
    name: EngineName,
    isHardwareGpu: boolean,
    warnings: Warning[] = [],
  ): Promise<ChosenEngine> => ({
    engine: await openEngine(name, setup),
    isHardwareGpu,
    speed: name.endsWith('webgpu') && !isHardwareGpu ? SOFTWARE_ADAPTER_SPEED : SPEEDS[name],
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
  if ((choice === 'auto' && work < GPU_WORTHY_WORK) || !(await hasHardwareGpu()))
    return open(onCpu, false);
  try {
    return await open(onGpu, true);
  } catch (error) {
    if (!(error instanceof EngineUnavailableError)) throw error;
    return open(onCpu, false, [
      {
        code: 'gpu-unavailable',
        message: `The GPU could not be used (${error.reason}), so ${onCpu} ran instead.`,
      },
    ]);
  }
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
