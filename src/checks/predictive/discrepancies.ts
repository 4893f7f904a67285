/** What the checks of numbers measure. */
import { forEachInLine, lineLength, listResponses, type Responses } from '../../data/responses.js';
import { Lanczos } from '../../math/lanczos.js';
import { randomStream } from '../../math/random.js';
import { dot, rowsOf } from '../../math/vectors.js';
import { largestCounts } from './busiest.js';
import type { Discrepancy } from './numbers.js';
import { FEWEST_RESPONSES } from './plan.js';

const PANEL = { members: 48, columns: 1000 };
const MOST_EIGENVALUES = 10;

/** Half the deviance: of the whole table, then of each respondent, then of each response. */
export function deviances({ byItem, respondents, count }: Responses): Discrepancy {
  return {
    size: 1 + respondents.length + count,
    measure({ logDensities }, figures) {
      for (let cell = 0; cell < count; cell++) {
        figures[0] -= logDensities[cell];
        figures[1 + byItem.others[cell]] -= logDensities[cell];
        figures[1 + respondents.length + cell] = -logDensities[cell];
      }
    },
  };
}

/**
 * How far residuals are from a standard normal in mean, spread, skew and tails, by Hermite's polynomials:
 * for each response in all, and then for each item in each class. An item's is about χ² with 4 degrees.
 */
export function shapes({ byItem, items, count }: Responses, classes: number): Discrepancy {
  const { respondent, item } = listResponses(byItem);
  const columns = classes * items.length;
  const [counts, means, spreads, skews, tails] = rowsOf(new Float64Array(5 * columns), 5);
  return {
    size: 1 + columns,
    measure({ residuals, classes: classOf }, figures) {
      for (const sums of [counts, means, spreads, skews, tails]) sums.fill(0);
      for (let cell = 0; cell < count; cell++) {
        const column = classOf[respondent[cell]] * items.length + item[cell];
        const residual = residuals[cell];
        const square = residual * residual;
        counts[column]++;
        means[column] += residual;
        spreads[column] += square - 1;
        skews[column] += residual * (square - 3);
        tails[column] += square * (square - 6) + 3;
      }
      counts.forEach((own, at) => {
        const sum =
          means[at] ** 2 + spreads[at] ** 2 / 2 + skews[at] ** 2 / 6 + tails[at] ** 2 / 24;
        figures[0] += (figures[1 + at] = sum / (own || 1)) / count;
      });
    },
  };
}

/** Some of the busiest units of one side, and the correlations of any figure of their responses. */
export class Panel {
  readonly size: number;
  /** How many units of the other side are behind it. */
  readonly width: number;
  /** For each member: its responses, and the column of each. */
  private readonly members: { cells: number[]; columns: number[] }[];
  private readonly rows: Float64Array[];
  /** For each pair, the columns that it shares; or 0 if they are too few. */
  private readonly shared: Float64Array;

  constructor(data: Responses, side: 'respondents' | 'items') {
    const isOfItems = side === 'items';
    const [lines, across] = isOfItems
      ? [data.byItem, data.byRespondent]
      : [data.byRespondent, data.byItem];
    const lengths = new Uint32Array(lines.count).map((_, unit) => lineLength(lines, unit));
    const units = largestCounts(lengths, FEWEST_RESPONSES, PANEL.members);
    const met = new Uint32Array(across.count);
    for (const unit of units) forEachInLine(lines, unit, (other) => met[other]++);
    const [memberOf, columnOf] = [units, largestCounts(met, 2, PANEL.columns)].map(
      (own) => new Map(own.map((unit, place) => [unit, place])),
    );
    [this.size, this.width] = [memberOf.size, columnOf.size];
    this.members = units.map(() => ({ cells: [], columns: [] }));
    const { respondent, item } = listResponses(data.byItem);
    const [own, other] = isOfItems ? [item, respondent] : [respondent, item];
    for (let cell = 0; cell < data.count; cell++) {
      const [member, column] = [memberOf.get(own[cell]), columnOf.get(other[cell])];
      if (member === undefined || column === undefined) continue;
      this.members[member].cells.push(cell);
      this.members[member].columns.push(column);
    }
    this.rows = units.map(() => new Float64Array(this.width));
    this.members.forEach(({ columns }, member) => {
      for (const column of columns) this.rows[member][column] = 1;
    });
    this.shared = this.products().map((count) => (count < FEWEST_RESPONSES ? 0 : count));
  }

  /** How many pairs share enough. */
  get pairs(): number {
    return this.shared.filter((count, at) => count > 0 && at % (this.size + 1) > 0).length / 2;
  }

  /** The root mean square correlation of the residuals. A pair counts by what it shares. */
  dependence(): Discrepancy {
    const weights = this.shared.map((count, at) => (at % (this.size + 1) > 0 ? count : 0));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return {
      size: 1,
      measure: ({ residuals }, figures) => {
        figures[0] = Math.sqrt(
          dot(
            weights,
            this.correlations(residuals).map((value) => value * value),
          ) / total,
        );
      },
    };
  }

  /** Of the responses' correlations: the eigenvalue after the classes' over the first, and then the leading ones. */
  eigenvalues(classes: number): Discrepancy {
    const lanczos = new Lanczos(this.size, randomStream('', 'eigenvalues'));
    const count = Math.min(this.size, Math.max(MOST_EIGENVALUES, classes + 1));
    return {
      size: 1 + count,
      measure: ({ numbers }, figures) => {
        const leading = lanczos.largest(this.correlations(numbers), count, 2 * count);
        figures.set([leading[classes] / leading[0], ...leading]);
      },
    };
  }

  private correlations(values: Float64Array): Float64Array {
    this.members.forEach(({ cells, columns }, member) => {
      const mean = cells.reduce((sum, cell) => sum + values[cell], 0) / cells.length;
      const sd =
        Math.sqrt(
          cells.reduce((sum, cell) => sum + (values[cell] - mean) ** 2, 0) / cells.length,
        ) || 1;
      cells.forEach((cell, at) => (this.rows[member][columns[at]] = (values[cell] - mean) / sd));
    });
    return this.products().map((sum, at) => (this.shared[at] > 0 ? sum / this.shared[at] : 0));
  }

  private products(): Float64Array {
    const { size, rows } = this;
    const sums = new Float64Array(size * size);
    for (let first = 0; first < size; first++)
      for (let second = 0; second <= first; second++)
        sums[first * size + second] = sums[second * size + first] = dot(rows[first], rows[second]);
    return sums;
  }
}
