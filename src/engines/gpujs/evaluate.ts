/** Runs the kernels on given states. */
import { lineLength } from '../../data/responses.js';
import type { Posterior } from '../../model/blocks.js';
import { RESPONDENTS } from '../../model/expression.js';
import { planProbe } from '../../model/sweep/probe.js';
import type { Evaluation, Probe } from '../engine.js';
import { readEvaluation, writeProbes } from '../program/evaluate.js';
import { LANES } from '../simd/image.js';
import { GpuJsCohort } from './cohort.js';
import { createBundles } from './host.js';
import { kernelTask, Workspace } from './kernel-call.js';
import { Kernels } from './kernels.js';
import { CompiledPasses } from './runtime/passes.js';
import type { Runtime } from './runtime/runtime.js';

export async function evaluate(
  runtime: Runtime,
  posterior: Posterior,
  probes: readonly Probe[],
  maxBufferBytes: number,
): Promise<Evaluation[]> {
  const program = planProbe(posterior);
  const kernels = new Kernels(program);
  // The last kernel adds up a row's chances. With a response to a segment, it gives each one's.
  const [sums] = [...kernels.calls.values()].at(-1) ?? [];
  const cells = { ...sums, pass: { ...sums.pass, name: 'cells', segmentLength: 1 } };

  const passes = new CompiledPasses(runtime, [...kernels.passes, cells.pass], maxBufferBytes);
  const rows = program.lines[RESPONDENTS];
  // An empty row has a segment too.
  const isResponse = Array.from({ length: rows.count }, (_, row) => lineLength(rows, row)).flatMap(
    (length) => (length === 0 ? [false] : new Array<boolean>(length).fill(true)),
  );
  const evaluations: Evaluation[] = [];
  const bundles = createBundles(runtime.mode, program, 0, LANES);
  const [{ memory }] = bundles;
  const cohort = new GpuJsCohort(kernels, bundles);
  try {
    for (let first = 0; first < probes.length; first += LANES) {
      const batch = probes.slice(first, first + LANES);
      writeProbes(memory, posterior, program, batch);
      await cohort.start(passes);
      const own = batch.map((_, lane) => readEvaluation(memory, posterior, program, lane));
      const chances = await kernelTask([memory], cells, new Workspace())(passes);
      own.forEach((evaluation, lane) => {
        const responseProbability = chances.filter(
          (_, at) => at % LANES === lane && isResponse[Math.floor(at / LANES)],
        );
        evaluations.push({ ...evaluation, responseProbability });
      });
    }
    return evaluations;
  } finally {
    passes.release();
  }
}
