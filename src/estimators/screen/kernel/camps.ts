/** Spherical 2-means of the respondents' residuals. A fold is the even items (0), the odd (1), or all (2). */
import { Residuals } from './residuals';
import { Numbers, numbers, Words } from './table';

/** `[item][camp][label]`: the sums of each camp's residuals. */
export function campSums(residuals: Residuals, camps: Words, fold: i32): Numbers {
  const table = residuals.table;
  const sums = numbers(2 * table.columns.count * table.labels);
  for (let respondent = 0; respondent < camps.length; respondent++)
    weigh(residuals, sums, fold, respondent, camps[respondent], 1);
  return sums;
}

/** Each in turn joins the camp whose other members' residuals are most like theirs. @returns Whether any moved. */
export function moveBetweenCamps(
  residuals: Residuals,
  camps: Words,
  fold: i32,
  sums: Numbers,
): bool {
  let hasMoved = false;
  for (let respondent = 0; respondent < camps.length; respondent++) {
    const camp = camps[respondent];
    if (nearerCamp(residuals, sums, fold, respondent, camp) == camp) continue;
    weigh(residuals, sums, fold, respondent, camp, -1);
    weigh(residuals, sums, fold, respondent, 1 - camp, 1);
    camps[respondent] = 1 - camp;
    hasMoved = true;
  }
  return hasMoved;
}

function weigh(
  residuals: Residuals,
  sums: Numbers,
  fold: i32,
  respondent: i32,
  camp: i32,
  weight: f64,
): void {
  const rows = residuals.table.rows;
  const labels = residuals.table.labels;
  for (let given = 0; given < labels; given++) {
    const end = rows.start(respondent, given + 1);
    for (let at = rows.start(respondent, given); at < end; at++) {
      const item = rows.others[at];
      if ((item & 1) == 1 - fold) continue;
      residuals.find(respondent, item, given);
      for (let label = 0; label < labels; label++)
        sums[(2 * item + camp) * labels + label] += weight * residuals.latest[label];
    }
  }
}

function nearerCamp(
  residuals: Residuals,
  sums: Numbers,
  fold: i32,
  respondent: i32,
  camp: i32,
): i32 {
  const rows = residuals.table.rows;
  const labels = residuals.table.labels;
  let withOwn: f64 = 0;
  let withOther: f64 = 0;
  let ownSquare: f64 = 1e-9;
  let otherSquare: f64 = 1e-9;
  for (let given = 0; given < labels; given++) {
    const end = rows.start(respondent, given + 1);
    for (let at = rows.start(respondent, given); at < end; at++) {
      const item = rows.others[at];
      if ((item & 1) == 1 - fold) continue;
      residuals.find(respondent, item, given);
      for (let label = 0; label < labels; label++) {
        const residual = residuals.latest[label];
        const own = sums[(2 * item + camp) * labels + label] - residual;
        const other = sums[(2 * item + 1 - camp) * labels + label];
        withOwn += residual * own;
        withOther += residual * other;
        ownSquare += own * own;
        otherSquare += other * other;
      }
    }
  }
  return withOther / sqrt(otherSquare) > withOwn / sqrt(ownSquare) ? 1 - camp : camp;
}

/** Marks the fold's items on which each camp has two responses. @returns Their share of the fold. */
export function markShared(residuals: Residuals, camps: Words, fold: i32, areShared: Words): f64 {
  const columns = residuals.table.columns;
  let shared: f64 = 0;
  for (let item = fold; item < columns.count; item += 2) {
    const first = columns.start(item, 0);
    const end = columns.start(item + 1, 0);
    let members = 0;
    for (let at = first; at < end; at++) members += camps[columns.others[at]];
    areShared[item] = <i32>(min(members, end - first - members) >= 2);
    shared += <f64>areShared[item];
  }
  return shared / <f64>((columns.count + 1 - fold) / 2);
}
