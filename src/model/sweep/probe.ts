/** The sweep's own passes over the responses, on given values, so that kernels can be checked. */
import type { Posterior } from '../blocks.js';
import { RESPONDENTS, subtract, sum, type Node } from '../expression.js';
import { compare } from './block-step.js';
import { beginSweep } from './plan.js';
import type { Program } from './program.js';

/** The fields that hold one block's results. */
export interface Probed {
  /** Of the likelihood, with the discrete variable summed out. */
  readonly logRatio: Node;
  /** Of respondents, and else 0. */
  readonly logLikelihood: Node;
  /** Of each of the discrete variable's values against its first. */
  readonly logOdds: readonly Node[];
}

export interface ProbeProgram extends Program {
  /** For each real of a block, where its proposal is to be written. */
  readonly proposals: ReadonlyMap<Node, Node>;
  readonly results: readonly Probed[];
}

/** All of it is in `start`, which ends with a sum of each row's chances, as they were stated. */
export function planProbe(posterior: Posterior): ProbeProgram {
  const sweep = beginSweep(posterior);
  const { graph, builder, blocks } = sweep;
  const reals = blocks.flatMap((block) => block.reals);
  const proposals = new Map(reals.map(({ field }) => [field, builder.twin(field)]));
  builder.refreshExponentials();
  const results = blocks.map((block) => {
    const values = block.reals.map(({ field }) => proposals.get(field) as Node);
    const isRow = block.side === RESPONDENTS;
    const comparison = compare(sweep, block, values, isRow);
    const [logRatio, logLikelihood, ...logOdds] = builder.keep(block.side, [
      comparison.logRatio,
      isRow ? comparison.logLikelihood(0, block.discrete?.field ?? 0) : 0,
      ...comparison.logWeights.map((weight) => subtract(weight, comparison.logWeights[0])),
    ]);
    return { logRatio, logLikelihood, logOdds };
  });
  builder.stage([sum(RESPONDENTS, sweep.kinds.chances)]);
  return {
    units: graph.units,
    lines: sweep.kinds.lines,
    groups: [],
    otherStarts: [],
    start: builder.takeSteps(),
    sweep: [],
    memory: builder.memory(),
    proposals,
    results,
  };
}
