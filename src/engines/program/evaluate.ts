/** Runs a model's passes over the responses on given states. */
import type { Posterior } from '../../model/blocks.js';
import { ITEMS, RESPONDENTS, type Node } from '../../model/expression.js';
import type { ProbeProgram } from '../../model/sweep/probe.js';
import type { Evaluation, Probe } from '../engine.js';
import type { ChainMemory } from './memory.js';

/** Gives each chain a probe, which has each variable's coordinates under its name. */
export function writeProbes(
  memory: ChainMemory,
  { graph }: Posterior,
  { proposals }: ProbeProgram,
  probes: readonly Probe[],
): void {
  const write = (field: Node | undefined, chain: number, values: object, name: string): void => {
    const own = (values as Record<string, number | ArrayLike<number>>)[name];
    if (field) memory.write([field], chain, typeof own === 'number' ? [own] : own);
  };
  probes.forEach(({ current, proposed }, chain) => {
    for (const { name, field } of [...graph.reals, ...graph.discretes]) {
      write(field, chain, current, name);
      write(proposals.get(field), chain, proposed, name);
    }
  });
}

export function readEvaluation(
  memory: ChainMemory,
  { blocks }: Posterior,
  { results }: ProbeProgram,
  chain: number,
): Evaluation {
  const [rows, columns] = [RESPONDENTS, ITEMS].map(
    (side) => results[blocks.findIndex((block) => block.side === side)],
  );
  return {
    rowLogLikelihood: memory.read(rows.logLikelihood, chain),
    rowLogRatio: memory.read(rows.logRatio, chain),
    discreteLogOdds: memory.read(columns.logOdds[1], chain),
    columnLogRatio: memory.read(columns.logRatio, chain),
  };
}
