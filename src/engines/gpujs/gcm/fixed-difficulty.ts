/** The likelihood of `gcm2d` and `gcm1`, in which a row depends only on counts. */
import { columnEvidence } from '../../../../kernels/gpujs/gcm/columns.js';
import { rowAgreements } from '../../../../kernels/gpujs/gcm/rows.js';
import { lineLength, NO, YES, type Lines } from '../../../data/responses.js';
import type { PortableModel } from '../../threaded-chains.js';
import { log } from '../../../math/fast-math.js';
import type { Coordinates } from '../host/group.js';
import type { LineTotals } from '../host/line-totals.js';
import { createTable } from '../host/table.js';
import { safeRun, type Passes } from '../runtime/passes.js';
import type { Table } from '../runtime/runtime.js';
import { addGuessing, weighGuessing } from './guessing.js';
import type { GcmPasses, Likelihood } from './likelihood.js';
import { addKeyPriors, BIAS, type CohortState } from './state.js';
import { createRespondentTable, fillRespondents, planeOf } from './tables.js';

const ROW_OUTPUTS = 2;

export function fixedDifficultyPasses(data: PortableModel['data']): GcmPasses {
  return [
    { name: 'columns', body: columnEvidence, outputs: 1, lines: data.byItem },
    { name: 'rows', body: rowAgreements, outputs: ROW_OUTPUTS, lines: data.byRespondent },
  ];
}

export class FixedDifficulty implements Likelihood {
  private readonly respondents: Table;
  private readonly keys: Table;

  constructor(
    private readonly state: CohortState,
    private readonly rows: Lines,
    private readonly evidence: LineTotals,
    private readonly agreements: LineTotals,
  ) {
    const { respondents, items } = state;
    this.respondents = createRespondentTable(respondents);
    this.keys = createTable(items, 1);
  }

  compareItems(passes: Passes): Promise<void> {
    const { respondents } = this.state;
    const run = safeRun(1 + fillRespondents(this.respondents, respondents.current));
    const values = [planeOf(this.respondents, NO), planeOf(this.respondents, YES), run];
    return this.evidence.compute(passes, values);
  }

  keyLogOdds(target: Float64Array): void {
    target.set(this.evidence.values);
    addKeyPriors(this.state, target);
  }

  async compareRespondents(passes: Passes): Promise<void> {
    const { respondents, keys } = this.state;
    this.keys.values.set(keys);
    await this.agreements.compute(passes, [this.keys]);
    this.addKnowing(respondents.proposed, 1, respondents.logRatios);
    this.addKnowing(respondents.current, -1, respondents.logRatios);
    weighGuessing(this.rows, respondents);
  }

  rowLogLikelihoods(target: Float64Array): void {
    const { respondents } = this.state;
    this.addKnowing(respondents.current, 1, target.fill(0));
    addGuessing(this.rows, respondents, target);
  }

  /** Adds `sign` × the log of Π (1 + r(x)·[x = z]) / (1 + a) over each row. */
  private addKnowing({ odds }: Coordinates, sign: number, target: Float64Array): void {
    const { units, chains, slots, dimensions } = this.state.respondents;
    const agreements = this.agreements.values;
    for (let unit = 0; unit < units; unit++) {
      const responses = lineLength(this.rows, unit);
      for (let slot = unit * chains; slot < (unit + 1) * chains; slot++) {
        const ability = odds[slot];
        const bias = dimensions > BIAS ? odds[BIAS * slots + slot] : 1;
        const noOdds = ability * (1 + bias);
        const noWeight = log(1 + noOdds);
        const yesWeight = bias === 1 ? noWeight : log(1 + noOdds / bias);
        target[slot] +=
          sign *
          (agreements[ROW_OUTPUTS * slot + NO] * noWeight +
            agreements[ROW_OUTPUTS * slot + YES] * yesWeight -
            responses * log(1 + ability));
      }
    }
  }
}
