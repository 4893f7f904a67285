import type { Cohort } from '../host/cohort.js';
import type { Streams } from '../host/streams.js';
import type { CellLayout } from './cells.js';
import { Columns } from './columns.js';
import { KeyPriors, type KeyKinds } from './key-priors.js';
import { Rows } from './rows.js';
import { createState, type CohortState, type Model } from './state.js';
import { Tables } from './tables.js';

/** What a cohort's steps work on. */
export interface StepParts {
  readonly state: CohortState;
  readonly streams: Streams;
  readonly tables: Tables;
  readonly rows: Rows;
  readonly columns: Columns;
  readonly keyPriors: KeyPriors;
  /** `[probability][chain]`: the sweep's conditional probabilities, which steps fill in. */
  readonly probabilities: Float64Array;
}

export function createParts(
  model: Model,
  cells: CellLayout,
  keyKinds: KeyKinds,
  { chains, streams }: Pick<Cohort, 'chains' | 'streams'>,
): StepParts {
  const state = createState(model, chains);
  const tables = new Tables(state, cells);
  const keyPriors = new KeyPriors(state, keyKinds);
  return {
    state,
    streams,
    tables,
    rows: new Rows(state, cells, tables),
    columns: new Columns(state, cells, tables, keyPriors),
    keyPriors,
    probabilities: new Float64Array(model.shape.probabilities * chains),
  };
}
