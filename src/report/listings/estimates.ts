/** Any model's estimates, as tables. */
import { inWords, measuresOf, type Measure } from '../../findings/measures.js';
import type { ModelResult } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { capitalised } from '../../findings/wording/phrases.js';
import { sortedBy } from '../../math/sorted-by.js';
import { EFFECT } from '../../models/covariates.js';
import { estimateColumn, numberColumn, type Column } from '../columns.js';

/** Such as "Thresholds 2". */
export function measureTitle({ variable, places }: Measure): string {
  return [capitalised(inWords(variable)), places.map(isolated).join(', ')].join(' ').trim();
}

export function measureColumn(measure: Measure): Column<object> {
  return measure.isProbability
    ? numberColumn(measureTitle(measure), (row) => measure.of(row)?.mean, measure.isWhole ? 0 : 2)
    : estimateColumn(measureTitle(measure), measure.of);
}

/** Ablest first, where the model has an ability. */
export function rankRespondents({ respondents }: ModelResult): ModelResult['respondents'] {
  return sortedBy(respondents, ({ ability }) => -(ability?.mean ?? 0));
}

/** Those that are global, by their titles. Effects have a table of their own. */
export function parameterRows(
  { parameters }: ModelResult,
  without: readonly string[] = [],
): [string, ReturnType<Measure['of']>][] {
  return measuresOf([parameters], [EFFECT, ...without]).map((measure) => [
    measureTitle(measure),
    measure.of(parameters),
  ]);
}
