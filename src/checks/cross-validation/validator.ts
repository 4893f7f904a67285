/** One thread's share of cross-validation. */
import type { Lines } from '../../data/responses.js';
import type { PickedDraws } from '../subsample.js';
import { Column } from './column.js';
import type { SummingFormulas } from './formulas.js';
import { Predictor, type Prediction } from './predictor.js';
import { Supports } from './supports.js';

/** For each response, in the order of `byItem`. */
export type Predictions = Readonly<Record<keyof Prediction, Float64Array>>;

export interface ValidatorSetup extends PickedDraws {
  readonly formulas: SummingFormulas;
  readonly byItem: Lines;
  readonly memberships: Float32Array | null;
}

export function createPredictions(responses: number): Predictions {
  const figures = (): Float64Array => new Float64Array(responses);
  return { fitted: figures(), loo: figures(), waic: figures(), paretoK: figures() };
}

export class Validator {
  private readonly byItem: Lines;
  private readonly column: Column;
  private readonly predictor: Predictor;
  private readonly ratios: Float64Array;
  /** Where the last call ended: its item, and its group of responses in `byItem.starts`. */
  private item = -1;
  private group = 0;

  constructor(setup: ValidatorSetup) {
    this.byItem = setup.byItem;
    this.column = new Column(setup.byItem, new Supports(setup.formulas, setup), setup.memberships);
    this.predictor = new Predictor(setup.picks.length);
    this.ratios = new Float64Array(setup.picks.length);
  }

  /** Predicts `count` responses from `first` on. Calls must go forward through the responses. */
  predict(first: number, count: number): Predictions {
    const { starts, others, labels, numbers } = this.byItem;
    const predictions = createPredictions(count);
    for (let index = 0; index < count; index++) {
      while (starts[this.group + 1] <= first + index) this.group++;
      const item = Math.floor(this.group / labels);
      if (item !== this.item) this.column.moveTo(item);
      this.item = item;

      const [respondent, number] = [others[first + index], numbers?.[first + index]];
      this.column.fillRatios({ respondent, kind: this.group % labels, number }, this.ratios);
      const { fitted, loo, waic, paretoK } = this.predictor.predict(this.ratios);
      predictions.fitted[index] = fitted;
      predictions.loo[index] = loo;
      predictions.waic[index] = waic;
      predictions.paretoK[index] = paretoK;
    }
    return predictions;
  }
}
