/** Runs a model's passes over the responses on given states, each as a chain. */
import type { Posterior } from '../../../model/blocks.js';
import { planProbe } from '../../../model/sweep/probe.js';
import type { Program } from '../../../model/sweep/program.js';
import type { Evaluation, Probe } from '../../engine.js';
import { readEvaluation, writeProbes } from '../../program/evaluate.js';
import { ChainMemory, RANDOM_WORDS } from '../../program/memory.js';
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
  const rows = { first: 0, count: program.memory.end };
  const values = new Float32Array(rows.count * chains);
  const random = new Uint32Array(RANDOM_WORDS * chains);
  const memory = new ChainMemory(program, values, random, { chain: 1, unit: chains });
  write(memory);
  const noDraws = { reals: 0, categories: 0, probabilities: 0 };
  const machine = await Machine.open(pipelines, program, noDraws, chains);
  try {
    await machine.device.checked(() => {
      machine.values.fill(rows, Float32Array, (row, chain) => values[row * chains + chain]);
      machine.start();
    });
    values.set(new Float32Array((await machine.values.read(rows)).buffer));
    return memory;
  } finally {
    machine.free();
  }
}
