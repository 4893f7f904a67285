/** A residual is a response, as a vector over the labels, less the rates at which its respondent gives them. */
import { Numbers, numbers, Table, Words } from './table';

export class Residuals {
  /** `[respondent][label]`. A rate is among the items that offer the label. */
  rates: Numbers;
  /** By respondent: the expected squared length of a residual. */
  variances: Numbers;
  latest: Numbers;

  constructor(public table: Table) {
    this.rates = numbers(table.rows.count * table.labels);
    this.variances = numbers(table.rows.count);
    this.latest = numbers(table.labels);
  }

  /** Leaves it in `latest`. */
  find(respondent: i32, item: i32, given: i32): void {
    const table = this.table;
    const latest = this.latest;
    const first = respondent * table.labels;
    if (table.choices.length == 0) {
      for (let label = 0; label < table.labels; label++) latest[label] = -this.rates[first + label];
    } else {
      let total: f64 = 0;
      for (let label = 0; label < table.labels; label++) {
        latest[label] = table.offers(item, label) ? this.rates[first + label] : 0;
        total += latest[label];
      }
      for (let label = 0; label < table.labels; label++) latest[label] /= -total;
    }
    latest[given] += 1;
  }
}

export function residualsOf(table: Table): Residuals {
  const residuals = new Residuals(table);
  const rows = table.rows;
  const labels = table.labels;
  for (let respondent = 0; respondent < rows.count; respondent++) {
    const first = rows.start(respondent, 0);
    const end = rows.start(respondent, labels);
    let total: f64 = 0;
    let squares: f64 = 0;
    for (let label = 0; label < labels; label++) {
      let offered = end - first;
      if (table.choices.length > 0)
        for (let at = first; at < end; at++) if (!table.offers(rows.others[at], label)) offered--;
      const rate = <f64>rows.tally(respondent, label) / <f64>max(offered, 1);
      residuals.rates[respondent * labels + label] = rate;
      total += rate;
      squares += rate * rate;
    }
    residuals.variances[respondent] = total > 0 ? 1 - squares / (total * total) : 0;
  }
  return residuals;
}

/** How many dimensions the residuals spread over: tr(Σ)² / tr(Σ²). It is 1 for two labels. */
export function dimensionsOf(residuals: Residuals): f64 {
  const rows = residuals.table.rows;
  const labels = residuals.table.labels;
  if (residuals.table.choices.length > 0) return 1;
  let trace: f64 = 0;
  let squares: f64 = 0;
  for (let row = 0; row < labels; row++) {
    for (let column = 0; column < labels; column++) {
      let covariance: f64 = 0;
      for (let respondent = 0; respondent < rows.count; respondent++) {
        const rate = residuals.rates[respondent * labels + column];
        covariance += <f64>rows.tally(respondent, row) * (row == column ? 1 - rate : -rate);
      }
      if (row == column) trace += covariance;
      squares += covariance * covariance;
    }
  }
  return squares > 0 ? (trace * trace) / squares : 1;
}

/**
 * Over the pairs of responses to one item: their count, the products of their residuals and of their
 * standard deviations, and the products of two and of three variances.
 *
 * @param isAsked By item. If it is empty, all are.
 * @param camp Only its members count. If it is negative, all do.
 */
export function momentsOf(residuals: Residuals, isAsked: Words, camps: Words, camp: i32): Numbers {
  const columns = residuals.table.columns;
  const labels = residuals.table.labels;
  const latest = residuals.latest;
  const moments = numbers(5);
  const sum = numbers(labels);
  for (let item = 0; item < columns.count; item++) {
    if (isAsked.length > 0 && isAsked[item] == 0) continue;
    for (let label = 0; label < labels; label++) sum[label] = 0;
    // Over the responses so far, and for the last over their pairs.
    let count: f64 = 0;
    let spreads: f64 = 0;
    let singles: f64 = 0;
    let doubles: f64 = 0;
    for (let given = 0; given < labels; given++) {
      const end = columns.start(item, given + 1);
      for (let at = columns.start(item, given); at < end; at++) {
        const respondent = columns.others[at];
        const variance = residuals.variances[respondent];
        if (variance == 0 || (camp >= 0 && camps[respondent] != camp)) continue;
        residuals.find(respondent, item, given);
        for (let label = 0; label < labels; label++) {
          moments[1] += latest[label] * sum[label];
          sum[label] += latest[label];
        }
        moments[0] += count++;
        moments[2] += sqrt(variance) * spreads;
        moments[4] += variance * doubles;
        spreads += sqrt(variance);
        doubles += variance * singles;
        singles += variance;
      }
    }
    moments[3] += doubles;
  }
  return moments;
}
