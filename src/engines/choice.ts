/** From what the user asked for to an open engine. The choice never depends on timing or threads. */
import { constraintsOf, UNIT_PARAMETERS } from '../models/gcm/constraints.js';
import { EngineUnavailableError, InputError, type Warning } from '../platform/errors.js';
import { findAdapter, findUnusableGpu } from '../platform/webgpu.js';
import type { AnyModel, Engine, EngineSetup } from './engine.js';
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
 * @param model Without it, the choice is for a model that every engine can run.
 */
export async function chooseEngine(
  choice: EngineChoice,
  work: number,
  setup: EngineSetup,
  model?: AnyModel,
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

  const needs = model ? generalNeeds(model) : [];
  if (needs.length > 0 && choice === 'webgpu') {
    throw new EngineUnavailableError(
      choice,
      `only simd and gpujs do ${needs.join(' and ')}`,
      'Use --engine simd or gpujs, or leave out --engine.',
    );
  }
  // For these, a GPU is no quicker than the same machine's cores, which `gpujs:webgpu` needs as well.
  if (needs.length > 0 && choice === 'auto' && device === undefined) return open('simd', false);

  if (choice !== 'auto' && choice !== 'gpujs') {
    if (choice.endsWith('webgpu')) return open(choice, await hasHardwareGpu(device));
    if (device !== undefined)
      throw new InputError(
        `--device names a GPU, and the ${choice} engine uses none. Drop one of them.`,
      );
    return open(choice, false);
  }

  const [onGpu, onCpu] =
    choice === 'auto' && needs.length === 0
      ? (['webgpu', 'simd'] as const)
      : (['gpujs:webgpu', 'gpujs:webasm'] as const);
  if (device !== undefined) {
    await requireHardwareGpu(onGpu, device);
    return open(onGpu, true);
  }
  const isSmall = work < GPU_WORTHY_WORK * SPEEDS[onCpu];
  if (choice === 'auto' && isSmall) return open(onCpu, false);
  if (!(await hasHardwareGpu())) return open(onCpu, false, await unusableGpuWarnings(onCpu));
  try {
    return await open(onGpu, true);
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

/** What the model asks for that `webgpu` does not do. */
function generalNeeds(model: AnyModel): string[] {
  const { specification, sampler } = model;
  const constraints = constraintsOf(specification);
  const isUsed = (part: keyof typeof constraints): boolean =>
    Object.keys(constraints[part]).length > 0;
  const features: [string, boolean][] = [
    [
      '--cultures, --group, --multiple-choice, --hierarchical or --dont-know',
      model.family === 'extended',
    ],
    [`--sampler ${sampler}`, sampler !== 'adaptive'],
    [
      'fixed values or priors for single respondents or items (--anchor, --fix-bias, --priors)',
      UNIT_PARAMETERS.some(isUsed) || isUsed('keyPriors'),
    ],
    ['--order', isUsed('order')],
    ['--known', isUsed('known')],
  ];
  return features.filter(([, isNeeded]) => isNeeded).map(([feature]) => feature);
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
