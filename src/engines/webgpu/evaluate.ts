/** Runs a model's passes over the responses on given states, each as a chain. */
import type { Posterior } from '../../model/blocks.js';
import { planProbe } from '../../model/sweep/probe.js';
import type { Program } from '../../model/sweep/program.js';
import type { Evaluation, Probe } from '../engine.js';
import { readEvaluation, writeProbes } from '../program/evaluate.js';
import { ChainMemory, RANDOM_WORDS } from '../program/memory.js';
import { Layout } from './layout.js';
import { Machine } from './machine.js';
import type { Pipelines } from './pipelines.js';

export async function evaluate(
  pipelines: Pipelines,
  posterior: Posterior,
  probes: readonly Probe[],
): Promise<Evaluation[]> {
  if (probes.length === 0) return [];
  const program = planProbe(posterior);
  const memory = await runStart(pipelines, program, probes.length, (given) => {
    writeProbes(given, posterior, program, probes);
  });
  return probes.map((_, chain) => readEvaluation(memory, posterior, program, chain));
}

/** Runs a program's `start` on what `write` puts in memory, and gives all the memory back. */
export async function runStart(
  pipelines: Pipelines,
  program: Program,
  chains: number,
  write: (memory: ChainMemory) => void,
): Promise<ChainMemory> {
  const values = new Float32Array(program.memory.end * chains);
  const random = new Uint32Array(RANDOM_WORDS * chains);
  const memory = new ChainMemory(program, values, random, { chain: 1, unit: chains });
  write(memory);

  // Every field becomes part of the state, with rows of its own, so that none stays within a thread.
  const places = [...program.memory.offsets];
  let end = 0;
  const offsets = new Map(
    places.map(([field]) => [
      field,
      (end += program.units[field.over]) - program.units[field.over],
    ]),
  );
  const layout = new Layout(
    { ...program, memory: { offsets, momentsStart: end, stateEnd: end, proposalsEnd: end, end } },
    { reals: 0, categories: 0, probabilities: 0 },
  );
  const machine = await Machine.open(pipelines, layout, { chains, superchainSize: 1 });
  try {
    await machine.device.checked(() => {
      for (const [field, offset] of places) {
        const given = (unit: number, chain: number): number =>
          values[(offset + unit) * chains + chain];
        machine.state.fill(layout.spanOf(field), Float32Array, given);
      }
      machine.start();
    });
    const state = new Float32Array((await machine.state.read({ first: 0, count: end })).buffer);
    // Of fields that share scratch, the one that was placed last is still in use.
    for (const [field, offset] of places) {
      const { first, count } = layout.spanOf(field);
      values.set(state.subarray(first * chains, (first + count) * chains), offset * chains);
    }
    return memory;
  } finally {
    machine.free();
  }
}
