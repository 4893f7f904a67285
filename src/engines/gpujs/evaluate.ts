/** Runs the kernels on given states. */
import { lineLength } from '../../data/responses.js';
import type { Posterior } from '../../model/blocks.js';
import { RESPONDENTS } from '../../model/expression.js';
import { planProbe } from '../../model/sweep/probe.js';
import type { Evaluation, Probe } from '../engine.js';
import { readEvaluation, writeProbes } from '../program/evaluate.js';
import { Compiled, GpuJsCohort } from './cohort.js';
import { kernelTask, Workspace } from './kernel-call.js';
import { mostChains } from './runtime/limits.js';
import { CompiledPasses } from './runtime/passes.js';
import type { Runtime } from './runtime/runtime.js';

const STATES_PER_CALL = 64;

export async function evaluate(
  runtime: Runtime,
  posterior: Posterior,
  probes: readonly Probe[],
  maxBufferBytes: number,
): Promise<Evaluation[]> {
  const program = planProbe(posterior);
  const compiled = new Compiled(program);
  const { kernels } = compiled;
  // The last kernel adds up a row's chances. With a response to a segment, it gives each one's.
  const [sums] = [...kernels.calls.values()].at(-1) ?? [];
  const cells = { ...sums, pass: { ...sums.pass, name: 'cells', segmentLength: 1 } };

  const passes = new CompiledPasses(runtime, [...kernels.passes, cells.pass], maxBufferBytes);
  const size = Math.min(STATES_PER_CALL, mostChains(kernels.largestTable, maxBufferBytes));
  const rows = program.lines[RESPONDENTS];
  // An empty row has a segment too.
  const isResponse = Array.from({ length: rows.count }, (_, row) => lineLength(rows, row)).flatMap(
    (length) => (length === 0 ? [false] : new Array<boolean>(length).fill(true)),
  );
  const evaluations: Evaluation[] = [];
  try {
    for (let first = 0; first < probes.length; first += size) {
      const batch = probes.slice(first, first + size);
      const cohort = new GpuJsCohort(compiled, 0, batch.length);
      writeProbes(cohort.memory, posterior, program, batch);
      await cohort.start(passes);
      const chances = await kernelTask(cohort.memory, cells, new Workspace())(passes);
      batch.forEach((_, chain) => {
        evaluations.push({
          ...readEvaluation(cohort.memory, posterior, program, chain),
          responseProbability: chances.filter(
            (_, at) => at % batch.length === chain && isResponse[Math.floor(at / batch.length)],
          ),
        });
      });
    }
    return evaluations;
  } finally {
    passes.release();
  }
}
