/**
 * The bytes that `webgpu` reads back, and the host's seconds, in a run planned as for a large GPU:
 * `node dist/bench/read-back.js --help`. They depend on no result, so no kernel is run, and a
 * software adapter will do.
 */
import { program } from 'commander';
import { specify } from '../src/options/model.js';
import { classOf } from '../src/engines/choice.js';
import type { Chains } from '../src/engines/engine.js';
import { openEngine } from '../src/engines/registry.js';
import { randomStream } from '../src/math/random.js';
import { createGcmModel } from '../src/models/gcm/model.js';
import { Threads } from '../src/platform/threads.js';
import { createJob } from '../src/sampling/job.js';
import { planRun, type RunRequest } from '../src/sampling/plan.js';
import { Sampler } from '../src/sampling/sampler.js';
import { warmupWindows } from '../src/sampling/schedule.js';
import { drawResponses, drawState } from './oracle/gcm.js';

const { respondents, items, onHost, ...request } = program
  .option('--respondents <count>', 'of the data', Number, 1000)
  .option('--items <count>', 'of the data', Number, 100)
  .option('--chains <count>', 'as for fit', Number)
  .option('--draws <count>', 'as for fit', Number)
  .option('--memory <mb>', 'as for fit', Number)
  .option('--threads <count>', 'as for fit', Number, 1)
  .option('--on-host', 'read every draw back, and accumulate on the host')
  .parse()
  .opts<RunRequest & { respondents: number; items: number; onHost?: boolean }>();

const specification = specify({ model: 'gcm3' });
const random = randomStream('read-back', 'data');
const truth = drawState(specification, respondents, items, random);
const model = createGcmModel(drawResponses(truth, 1, random), specification);
const plan = planRun(model, request, classOf('webgpu', 'NVIDIA H200'));
const threads = new Threads(request.threads ?? 1);
const engine = await openEngine('webgpu', { threads });

Object.assign(globalThis, (await import('webgpu')).globals);
let bytes = 0;
// eslint-disable-next-line @typescript-eslint/unbound-method -- It is given its `this` below.
const { getMappedRange } = GPUBuffer.prototype;
GPUBuffer.prototype.getMappedRange = function (offset, size): ArrayBuffer {
  bytes += size ?? this.size;
  return getMappedRange.call(this, offset, size);
};
GPUComputePassEncoder.prototype.dispatchWorkgroups = (): undefined => undefined;

async function measure(phase: string, sweeps: number, work: () => Promise<void>): Promise<void> {
  const [before, began] = [bytes, performance.now()];
  await work();
  const kilobytes = ((bytes - before) / sweeps / 1e3).toFixed(0);
  const seconds = ((performance.now() - began) / 1000).toFixed(2);
  console.log(`${phase}: ${kilobytes} kB a sweep, and ${seconds} s in all`);
}

const chains: Chains = await engine.start(createJob(model, 'read-back', plan));
if (onHost) Object.assign(chains, { readStretch: undefined });
const sampler = await Sampler.create(model, chains, { ...plan, threads });
const sample = sampler.createSample(plan);
console.log(
  `${plan.chains} chains, ${plan.draws} draws, thin ${plan.thin}, one in ${sample.state.keepEvery} kept`,
);
await measure('Warm-up', plan.warmup, async () => {
  for (const window of warmupWindows(plan.warmup)) await sampler.warmUp(window);
});
await measure('Sampling', plan.draws * plan.thin, () => sampler.draw(sample, plan.draws));
await engine.close();
await threads.close();
