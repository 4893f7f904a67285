/** What can run on this machine, and why the rest cannot. */
import {
  chooseEngine,
  GPU_WORTHY_WORK,
  onSeveralGpus,
  unusableGpuWarnings,
} from '../engines/choice.js';
import type { EngineSetup } from '../engines/engine.js';
import { ENGINE_NAMES, type EngineName } from '../engines/registry.js';
import { FORMAT_VERSION } from '../findings/result.js';
import { checkAllOptions } from '../options/rules.js';
import { EngineUnavailableError, messageOf, type Warning } from '../platform/errors.js';
import { FUNCTION, SIGNAL, type Rules } from '../platform/option-rules.js';
import { availableThreads, Threads } from '../platform/threads.js';
import { listAdapters } from '../platform/webgpu.js';

export interface DevicesOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { phase: 'probing'; fraction: number }) => void;
}

export interface DevicesResult {
  formatVersion: number;
  engines: EngineStatus[];
  /** WebGPU's, the most capable first. A software adapter is a CPU that acts as a GPU, slowly. */
  adapters: { name: string; software: boolean }[];
  /** The default of `threads`. */
  threads: number;
  /** What the `auto` engine takes; a GPU, only if it is timed to be faster. A job's size is about its responses × chains × sweeps. */
  auto: { smallJobs: string; largeJobs: string; largeFromResponseSweeps: number };
  /** Of GPUs that the machine has and that cannot be used. */
  warnings: Warning[];
}

export type EngineStatus =
  | { name: string; available: true; device: string; reason: null; remedy: null }
  | { name: string; available: false; device: null; reason: string; remedy: string };

const RULES: Rules<DevicesOptions> = { signal: SIGNAL, onProgress: FUNCTION };

/** Really opens each engine, so that one listed as available is known to start. */
export async function devices(options: DevicesOptions = {}): Promise<DevicesResult> {
  checkAllOptions(options, RULES);
  const setup: EngineSetup = { threads: new Threads(1) };

  const engines: EngineStatus[] = [];
  const warnings = await unusableGpuWarnings();
  for (const name of ENGINE_NAMES) {
    options.signal?.throwIfAborted();
    engines.push(await probe(name, setup, warnings));
    options.onProgress?.({ phase: 'probing', fraction: engines.length / ENGINE_NAMES.length });
  }
  const list = await listAdapters();
  return {
    formatVersion: FORMAT_VERSION,
    engines,
    adapters: list.found ? [...list.adapters] : [],
    threads: availableThreads(),
    auto: {
      smallJobs: await automaticChoice(0, setup),
      largeJobs: await automaticChoice(GPU_WORTHY_WORK, setup),
      largeFromResponseSweeps: GPU_WORTHY_WORK,
    },
    warnings,
  };
}

async function probe(
  name: EngineName,
  setup: EngineSetup,
  warnings: Warning[],
): Promise<EngineStatus> {
  try {
    const { engine, ...rest } = await onSeveralGpus(
      await chooseEngine(name, 0, setup),
      Infinity,
      setup,
    );
    warnings.push(...rest.warnings);
    await engine.close();
    return { name, available: true, device: engine.device, reason: null, remedy: null };
  } catch (error) {
    // However one engine fails, the others are still worth listing.
    const { reason, remedy } =
      error instanceof EngineUnavailableError
        ? error
        : { reason: messageOf(error).split('\n')[0], remedy: 'Install the package again.' };
    return { name, available: false, device: null, reason, remedy };
  }
}

async function automaticChoice(work: number, setup: EngineSetup): Promise<string> {
  const { engine } = await chooseEngine('auto', work, setup);
  await engine.close();
  return engine.name;
}
