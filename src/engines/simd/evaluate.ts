import type { Posterior } from '../../model/blocks.js';
import { planProbe } from '../../model/sweep/probe.js';
import type { Evaluation, Probe } from '../engine.js';
import { readEvaluation, writeProbes } from '../program/evaluate.js';
import { LANES } from './image.js';
import { Machine } from './machine.js';

export async function evaluate(
  posterior: Posterior,
  probes: readonly Probe[],
): Promise<Evaluation[]> {
  const program = planProbe(posterior);
  const { memory, runner } = new Machine(program);
  const evaluations: Evaluation[] = [];
  for (let first = 0; first < probes.length; first += LANES) {
    const bundle = probes.slice(first, first + LANES);
    writeProbes(memory, posterior, program, bundle);
    await runner.start();
    evaluations.push(...bundle.map((_, lane) => readEvaluation(memory, posterior, program, lane)));
  }
  return evaluations;
}
