/**
 * Posterior predictive checks of responses that are numbers, from any statement. A residual is in units of
 * the model's own noise, and a replicate's is found in the same way, so nothing need be normal.
 */
import { listResponses } from '../../data/responses.js';
import { drawNormal, randomStream } from '../../math/random.js';
import { nodesOf, substitution } from '../../model/algebra.js';
import { is, ITEMS, log, RESPONDENTS, subtract, type Expression } from '../../model/expression.js';
import type { Model } from '../../models/model.js';
import { takeTurns } from '../../platform/threads.js';
import type { Run } from '../../sampling/run.js';
import { CellsOfDraw, CELLS_AT_ONCE } from '../formulas/cells.js';
import { keptOf } from '../formulas/kept.js';
import { createRows } from '../formulas/rows.js';
import { stageFormulas, type Formulas } from '../formulas/stage.js';
import { layoutOf } from '../layout.js';
import type { CheckContext } from '../share-draws.js';
import { pickDraws } from '../subsample.js';
import { planChecks } from './plan.js';
import { rankingFinisher } from './rankings.js';

const DRAWS = { fewest: 200, responses: 1e6 };

/** A residual is cut off here, so that one wild response does not decide everything. */
const FARTHEST = 6;

/** The responses, or a replicate of them, at one draw. In the order of `byItem`. */
export interface Table {
  readonly numbers: Float64Array;
  readonly logDensities: Float64Array;
  readonly residuals: Float64Array;
  /** Each respondent's. */
  readonly classes: Float64Array;
}

/** Sets figures, each of which is high for a misfit, that are 0 when it is called. */
export interface Discrepancy {
  readonly size: number;
  measure(table: Table, figures: Float64Array): void;
}

/** By figure: its means over the draws, and the share of replicates that reach the data. */
export interface Tally {
  readonly observed: Float64Array;
  readonly replicated: Float64Array;
  readonly pValues: Float64Array;
  /** The first figure of each replicate. */
  readonly firsts: Float64Array;
}

export async function checkNumbers<Name extends string>(
  model: Model,
  { sample, warmup }: Pick<Run, 'sample' | 'warmup'>,
  seed: string,
  discrepancies: Readonly<Record<Name, Discrepancy>>,
  { signal, lastStart = Infinity, onProgress }: CheckContext,
): Promise<Record<Name, Tally> & { plannedDraws: number }> {
  const { data } = model;
  const planned = planChecks(data, sample.chains * (warmup + sample.sweeps)).draws;
  const picks = pickDraws(
    sample.blocks,
    Math.min(planned, Math.max(DRAWS.fewest, Math.floor(DRAWS.responses / data.count))),
  );
  const cells = new CellsOfDraw(printNumbers(model), {
    blocks: sample.blocks,
    layout: layoutOf(model),
    picks,
  });
  const list = listResponses(data.byItem);
  const [seen, replicate] = [0, 1].map((): Table => {
    const [numbers, logDensities, residuals] = createRows(3, data.count);
    return { numbers, logDensities, residuals, classes: cells.respondents.rows[0] };
  });
  seen.numbers.set(list.label);
  const noise = new Float64Array(data.count);
  const outputs = createRows(4, CELLS_AT_ONCE);
  const [logDensity, drawn, centre, width] = outputs;
  const [weigh, draw] = [seen.numbers, noise].map((numbers, loop) =>
    cells.passOver(loop, { ...list, numbers }, outputs),
  );
  const residualOf = (value: number, place: number): number =>
    width[place] > 0
      ? Math.max(-FARTHEST, Math.min(FARTHEST, (value - centre[place]) / width[place]))
      : 0;

  const checks = Object.entries<Discrepancy>(discrepancies).map(([name, own]) => {
    const [observed, replicated, pValues, ...figures] = createRows(5, own.size);
    return {
      name,
      own,
      figures,
      tally: { observed, replicated, pValues, firsts: new Float64Array(picks.length) },
    };
  });
  const finish = data.ranked ? rankingFinisher(data) : null;
  const random = randomStream(seed, 'replicates');
  let pick = 0;
  for (; pick < picks.length && (pick === 0 || performance.now() < lastStart); pick++) {
    cells.load(pick);
    for (let cell = 0; cell < noise.length; cell++) noise[cell] = drawNormal(random);
    weigh((first, end) => {
      seen.logDensities.set(logDensity.subarray(0, end - first), first);
    });
    draw((first, end) => {
      for (let cell = first, place = 0; cell < end; cell++, place++) {
        replicate.numbers[cell] = drawn[place];
        replicate.logDensities[cell] = logDensity[place];
        replicate.residuals[cell] = residualOf(drawn[place], place);
        seen.residuals[cell] = residualOf(seen.numbers[cell], place);
      }
    });
    finish?.(seen, replicate);
    for (const {
      own,
      figures: [ofSeen, ofReplicate],
      tally,
    } of checks) {
      own.measure(seen, ofSeen.fill(0));
      own.measure(replicate, ofReplicate.fill(0));
      tally.firsts[pick] = ofReplicate[0];
      for (let at = 0; at < own.size; at++) {
        tally.observed[at] += ofSeen[at];
        tally.replicated[at] += ofReplicate[at];
        tally.pValues[at] += Number(ofReplicate[at] >= ofSeen[at]);
      }
    }
    onProgress?.((pick + 1) / picks.length);
    await takeTurns(signal);
  }
  const entries = checks.map(({ name, tally }) => {
    const [observed, replicated, pValues] = [tally.observed, tally.replicated, tally.pValues].map(
      (sums) => sums.map((sum) => sum / pick),
    );
    return [name, { observed, replicated, pValues, firsts: tally.firsts.subarray(0, pick) }];
  });
  return { ...(Object.fromEntries(entries) as Record<Name, Tally>), plannedDraws: picks.length };
}

/**
 * The first loop gives a response's log density. From noise, the second gives a replicate's, the replicate,
 * and where no noise and one more unit of it would lead. The respondents' first row is their class.
 */
function printNumbers(model: Model): Formulas {
  const { response, scoring, draw } = model.posterior.graph;
  const [kept, [density], drawn] = [keptOf(model), response, draw as Expression];
  const numbers = nodesOf([density, drawn]).filter((node) => is(node, 'number'));
  const at = (value: Expression, expression: Expression): Expression =>
    substitution(new Map(numbers.map((node) => [node, value])))(expression);
  const logDensity = is(density, 'exp') ? density.operands[0] : log(density);
  const width = subtract(at(0.5, drawn), at(-0.5, drawn));
  return stageFormulas(kept, {
    loops: [[logDensity], [at(drawn, logDensity), drawn, at(0, drawn), width]].map((own) =>
      own.map(kept.rewrite),
    ),
    rows: { [RESPONDENTS]: [kept.rewrite(scoring.membership)], [ITEMS]: [] },
    over: 'cells',
  });
}
