/** gpu.js kernels for the loops over responses, and the host for the rest. See docs/internals/gpujs.md. */
import { PROGRAM_VERSION } from '../../model/sweep/program.js';
import { DeviceError } from '../../platform/errors.js';
import { processorName } from '../../platform/machine.js';
import type { Threads } from '../../platform/threads.js';
import type { Chains, Engine, EngineSetup, Job } from '../engine.js';
import { requireVectors } from '../simd/engine.js';
import { LANES } from '../simd/image.js';
import { startThreadedChains } from '../threaded-chains.js';
import { evaluate } from './evaluate.js';
import { Kernels } from './kernels.js';
import { openDevice } from './runtime/device.js';
import { mostChains } from './runtime/limits.js';
import { CompiledPasses } from './runtime/passes.js';
import { Relay } from './runtime/relay.js';
import { openRuntime, type Mode, type Runtime } from './runtime/runtime.js';
import { channelName, GpuJsSlice, type SliceOptions } from './slice.js';

/** It leaves room for all of a kernel's arrays in WebAssembly's 4 GiB. */
const CPU_BUFFER_BYTES = 2 ** 28;

/** A cache line of float32s, which is what a kernel reads for each response. */
const COHORT_CHAINS = 16;

/** A GPU's cohort has about this many chains × numbers in a table, to repay the fixed cost of each call. */
const GPU_COHORT_SLOTS = 2 ** 19;

export async function openGpuJsEngine(mode: Mode, setup: EngineSetup): Promise<Engine> {
  if (mode !== 'cpu') requireVectors(`gpujs:${mode}`);
  const device = mode === 'webgpu' ? await openDevice(setup.device) : undefined;
  const maxBufferBytes = Math.min(
    device?.maxBufferBytes ?? CPU_BUFFER_BYTES,
    setup.maxBufferBytes ?? Infinity,
  );
  const running = new Set<Chains>();

  return {
    name: `gpujs:${mode}`,
    device: device?.name ?? processorName(),

    async start(job): Promise<Chains> {
      const started = await reportingMemory(async () =>
        mode === 'webgpu'
          ? startOnGpu(job, setup.threads, await openRuntime(mode, device), maxBufferBytes)
          : (await startSlices(job, setup.threads, maxBufferBytes, { mode, maxBufferBytes }))
              .slices,
      );
      const chains: Chains = {
        ...started,
        advance: (block) => reportingMemory(() => started.advance(block)),
        async close(): Promise<void> {
          if (running.delete(chains)) await started.close();
        },
      };
      running.add(chains);
      return chains;
    },

    evaluate: async (model, probes) =>
      evaluate(await openRuntime(mode, device), model.posterior, probes, maxBufferBytes),

    async close(): Promise<void> {
      await Promise.all([...running].map((chains) => chains.close()));
      await device?.release();
    },
  };
}

/** The kernels stay on this thread, with the device, and serve every slice. */
async function startOnGpu(
  job: Job,
  threads: Threads,
  runtime: Runtime,
  maxBufferBytes: number,
): Promise<Chains> {
  const name = crypto.randomUUID();
  const { slices, printed } = await startSlices(job, threads, maxBufferBytes, {
    mode: 'webgpu',
    relay: name,
  });
  const passes = new CompiledPasses(runtime, printed.passes, maxBufferBytes);

  // A slice may begin at any bundle.
  const { chains, lanes } = bundling(job);
  const channels = Array.from({ length: Math.ceil(chains / lanes) }, (_, bundle) =>
    channelName(name, bundle * lanes),
  );
  const relay = new Relay(channels, passes);

  return {
    ...slices,
    async advance(block) {
      const result = await slices.advance(block);
      relay.check();
      return result;
    },
    async close(): Promise<void> {
      await relay.close();
      passes.release();
      await slices.close();
    },
  };
}

async function startSlices(
  job: Job,
  threads: Threads,
  maxBufferBytes: number,
  kernels: SliceOptions['kernels'],
): Promise<{ slices: Chains; printed: Kernels }> {
  const { chains, lanes } = bundling(job);
  const program = job.model.program();
  const printed = new Kernels(program);
  const table = printed.largestTable;
  // A GPU gets at least two cohorts, so that even one thread has other work while it waits.
  const wanted =
    kernels.mode === 'webgpu'
      ? Math.min(chains / 2, Math.max(COHORT_CHAINS, Math.floor(GPU_COHORT_SLOTS / table)))
      : COHORT_CHAINS;
  const size = Math.min(wanted, mostChains(table, maxBufferBytes));
  const cohortBundles = Math.max(1, Math.floor(size / LANES));
  const slices = await startThreadedChains(job, threads, {
    service: { module: 'engines/gpujs/slice.js', type: GpuJsSlice },
    lanes,
    version: PROGRAM_VERSION,
    extra: { program, lanes, cohortBundles, kernels },
  });
  return { slices, printed };
}

/** Wide bundles make draws quick to write, and narrow ones spread a few chains over more threads. */
function bundling(job: Job): { chains: number; lanes: number } {
  const chains = job.starts.length * job.superchainSize;
  return { chains, lanes: chains >= 256 ? COHORT_CHAINS : LANES };
}

/** A failed allocation, of an array or of WebAssembly's memory, is a `RangeError` on any thread. */
async function reportingMemory<Result>(action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof RangeError && /alloc|memory/i.test(error.message))) throw error;
    throw new DeviceError(`Memory ran out (${error.message}). Try fewer chains.`, { cause: error });
  }
}
