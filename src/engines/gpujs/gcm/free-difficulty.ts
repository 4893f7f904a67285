/** The likelihood of `gcm3` and `gcm2g`. */
import { columnRatios } from '../../../../kernels/gpujs/gcm/columns.js';
import { rowLikelihoods } from '../../../../kernels/gpujs/gcm/rows.js';
import { NO, YES, type Lines } from '../../../data/responses.js';
import type { PortableModel } from '../../threaded-chains.js';
import { exp, log } from '../../../math/fast-math.js';
import type { LineTotals } from '../host/line-totals.js';
import { createTable } from '../host/table.js';
import { LOG_STEP, safeRun, type Passes } from '../runtime/passes.js';
import type { Table } from '../runtime/runtime.js';
import { addGuessing, weighGuessing } from './guessing.js';
import type { GcmPasses, Likelihood } from './likelihood.js';
import { addKeyPriors, type CohortState } from './state.js';
import {
  ABILITY_PLANE,
  createRespondentTable,
  fillEases,
  fillRespondents,
  fillSignedEases,
  planeOf,
} from './tables.js';

const COLUMN_OUTPUTS = 3;
const ROW_OUTPUTS = 4;

export function freeDifficultyPasses(data: PortableModel['data']): GcmPasses {
  return [
    { name: 'columns', body: columnRatios, outputs: COLUMN_OUTPUTS, lines: data.byItem },
    { name: 'rows', body: rowLikelihoods, outputs: ROW_OUTPUTS, lines: data.byRespondent },
  ];
}

export class FreeDifficulty implements Likelihood {
  private readonly current: Table;
  private readonly proposed: Table;
  private readonly eases: Table;
  /** For each item's slot, its key's prior log odds at the last pass. */
  private readonly keyPriors: Float64Array;

  constructor(
    private readonly state: CohortState,
    private readonly rows: Lines,
    private readonly columnTotals: LineTotals,
    private readonly rowTotals: LineTotals,
  ) {
    const { respondents, items } = state;
    this.current = createRespondentTable(respondents);
    this.proposed = createRespondentTable(respondents);
    this.eases = createTable(items, 2);
    this.keyPriors = new Float64Array(items.slots);
  }

  async compareItems(passes: Passes, keys?: 'given'): Promise<void> {
    const { respondents, items } = this.state;
    const largestOdds = fillRespondents(this.current, respondents.current);
    const largestEase = Math.max(
      fillEases(planeOf(this.eases, 0), items.current),
      fillEases(planeOf(this.eases, 1), items.proposed),
    );
    const planes = [NO, YES, ABILITY_PLANE].map((plane) => planeOf(this.current, plane));
    const values = [...planes, this.eases, safeRun(1 + largestOdds * largestEase)];
    await this.columnTotals.compute(passes, values);
    addKeyPriors(this.state, this.keyPriors.fill(0));
    if (keys === 'given') this.weighColumnsGivenKeys();
    else this.weighColumns();
  }

  keyLogOdds(target: Float64Array): void {
    const { slots, moved } = this.state.items;
    const { keyPriors } = this;
    const totals = this.columnTotals.values;
    for (let slot = 0, at = 0; slot < slots; slot++, at += COLUMN_OUTPUTS) {
      const change = totals[at + 2] - totals[at + 1];
      target[slot] = keyPriors[slot] + totals[at] + moved[slot] * change;
    }
  }

  async compareRespondents(passes: Passes): Promise<void> {
    const { respondents } = this.state;
    const largestOdds = Math.max(
      fillRespondents(this.current, respondents.current),
      fillRespondents(this.proposed, respondents.proposed),
    );
    const signedEases = planeOf(this.eases, 0);
    const run = safeRun(1 + largestOdds * fillSignedEases(signedEases, this.state));
    const values = [this.current, this.proposed, signedEases, run];
    await this.rowTotals.compute(passes, values);
    this.weighRows();
    weighGuessing(this.rows, respondents);
  }

  rowLogLikelihoods(target: Float64Array): void {
    addGuessing(this.rows, this.state.respondents, target.fill(0));
    const { slots, moved } = this.state.respondents;
    const totals = this.rowTotals.values;
    for (let slot = 0, at = 0; slot < slots; slot++, at += ROW_OUTPUTS) {
      const change = totals[at + 2] + totals[at + 3] * LOG_STEP;
      target[slot] += totals[at] + totals[at + 1] * LOG_STEP + moved[slot] * change;
    }
  }

  /** An item's likelihood is that under its likelier key, times 1 + the other key's odds. */
  private weighColumns(): void {
    const { slots, logRatios } = this.state.items;
    const { keyPriors } = this;
    const totals = this.columnTotals.values;
    for (let slot = 0, at = 0; slot < slots; slot++, at += COLUMN_OUTPUTS) {
      const logOdds = keyPriors[slot] + totals[at];
      const likelier = Number(logOdds > 0);
      const change = totals[at + 1 + likelier];
      const other = -Math.abs(logOdds);
      const newOther = other + totals[at + 2 - likelier] - change;
      // log(1 + eˣ) is max(x, 0) + log(1 + e^−|x|).
      const size = Math.abs(newOther);
      logRatios[slot] += change + (newOther + size) / 2 + log((1 + exp(-size)) / (1 + exp(other)));
    }
  }

  private weighColumnsGivenKeys(): void {
    const { items, keys } = this.state;
    const totals = this.columnTotals.values;
    for (let slot = 0, at = 0; slot < items.slots; slot++, at += COLUMN_OUTPUTS)
      items.logRatios[slot] += totals[at + 1 + keys[slot]];
  }

  private weighRows(): void {
    const { slots, logRatios } = this.state.respondents;
    const totals = this.rowTotals.values;
    for (let slot = 0, at = 0; slot < slots; slot++, at += ROW_OUTPUTS)
      logRatios[slot] += totals[at + 2] + totals[at + 3] * LOG_STEP;
  }
}
