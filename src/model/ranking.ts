/**
 * Responses that are ranks. Each item arrives after an exponential time, at the rate of its weight, and
 * a respondent reports the order (Plackett-Luce). docs/internals/statements.md derives what is here.
 */
import { forEachInLine, groupLines, transpose, type Lines } from '../data/responses.js';
import { derivative, given } from './algebra.js';
import * as math from './expression.js';
import { ITEMS, RESPONDENTS, type Expression, type Node, type Side } from './expression.js';
import { logAddExp } from './functions.js';
import { IMPOSSIBLE, type Frame, type Graph } from './graph.js';

const { add, choose, exp, less, log, multiply, negate, subtract } = math;

/** One respondent's items from first to last, in sets that tie. */
export function tiesOf(rows: Lines, respondent: number): number[][] {
  const byRank = new Map<number, number[]>();
  forEachInLine(rows, respondent, (item, _, rank = 0) =>
    byRank.set(rank, [...(byRank.get(rank) ?? []), item]),
  );
  return [...byRank].sort(([first], [second]) => first - second).map(([, items]) => items);
}

/** From 1, for the highest. */
export function ranksOf(values: Float32Array | Float64Array): Uint32Array {
  const ranks = new Uint32Array(values.length);
  [...values.keys()]
    .sort((first, second) => values[second] - values[first])
    .forEach((at, place) => (ranks[at] = place + 1));
  return ranks;
}

/** Data: what holds of the item at one place in each respondent's order. */
type Place = Record<'isFilled' | 'opensTie' | 'closesTie' | 'isTied' | 'isAhead', Expression>;

/** Under this, 1 − e^−x is taken from its series. */
const SMALL = 0.05;

/** Each place in an order is a kind of response. So a line's sum of one kind is a value at that place. */
export class Ranking {
  readonly lines: Readonly<Record<Side, Lines>>;
  /** By place, the logarithm of how long its item waited. Given these, the items are independent. */
  readonly waits: readonly Node[];
  /** By place, if any ties: the logarithm of when the first behind the tie arrived, times the rate of all those. */
  readonly deadlines: readonly Node[];
  private readonly places: readonly Place[];
  /** By place, logarithms of weights: its own, that of all from it on, and that of all behind its tie. */
  private readonly own: readonly Expression[];
  private readonly onward: Expression[] = [];
  private readonly behind: Expression[] = [];

  constructor(
    private readonly graph: Graph,
    rows: Lines,
  ) {
    const orders = Array.from({ length: rows.count }, (_, respondent) =>
      tiesOf(rows, respondent).flatMap((tie, at, all) =>
        tie.map((item, within) => ({
          ...{ item, isFilled: true, opensTie: within === 0, closesTie: within === tie.length - 1 },
          ...{ isAhead: at < all.length - 1, isTied: at < all.length - 1 && tie.length > 1 },
        })),
      ),
    );
    const length = orders.reduce((most, order) => Math.max(most, order.length), 1);
    const byPlace = groupLines(rows.count, length, rows.others.length, (visit) => {
      orders.forEach((order, respondent) => {
        for (const [place, { item }] of order.entries()) visit(respondent, item, place);
      });
    });
    this.lines = { [RESPONDENTS]: byPlace, [ITEMS]: transpose(byPlace, graph.units[ITEMS]) };
    this.places = Array.from({ length }, (_, place) => {
      const names = ['isFilled', 'opensTie', 'closesTie', 'isTied', 'isAhead'] as const;
      const dataOf = (name: keyof Place): Expression =>
        math.data(
          RESPONDENTS,
          orders.map((order) => Number(order.at(place)?.[name] ?? name.endsWith('Tie'))),
        );
      return Object.fromEntries(names.map((name) => [name, dataOf(name)])) as Place;
    });
    const fields = (): Node[] => this.places.map(() => math.field(RESPONDENTS));
    this.waits = fields();
    this.deadlines = this.places.some(({ isTied }) => isTied !== 0) ? fields() : [];

    const none = this.places.map((): Expression => 0);
    this.own = none.map((_, place) =>
      math.sum(RESPONDENTS, none.with(place, log(graph.response[0]))),
    );
    for (let place = length - 1; place >= 0; place--) {
      const [{ isFilled, closesTie }, later] = [this.places[place], this.onward.at(place + 1)];
      const whole = later === undefined ? this.own[place] : logAddExp(this.own[place], later);
      this.onward[place] = choose(isFilled, whole, IMPOSSIBLE);
      this.behind[place] = choose(closesTie, later ?? 0, this.behind.at(place + 1) ?? 0);
    }
  }

  /** A row's log-likelihood has the waits integrated out, and a column's holds them. */
  terms(): Record<Side, Expression[]> {
    const { graph, places, own, onward, waits } = this;
    const stages = places.map(({ isAhead, isTied }, place) =>
      choose(
        isAhead,
        choose(isTied, logArrival(this.pressure(place)), subtract(own[place], onward[place])),
        0,
      ),
    );
    const { membership, classes } = graph.scoring;
    const ofClasses = Array.from({ length: classes }, (_, each) => {
      const logWeight = log(
        typeof membership === 'number'
          ? graph.response[0]
          : given(membership, each)(graph.response[0]),
      );
      const densities = places.map(({ isAhead }, place) =>
        subtract(multiply(isAhead, logWeight), exp(add(logWeight, waits[place]))),
      );
      return math.sum(
        ITEMS,
        densities.map((density) => choose(math.equal(membership, each), density, 0)),
      );
    });
    return { [RESPONDENTS]: [add(...stages)], [ITEMS]: ofClasses };
  }

  /** @returns By place, the logarithms of a wait, and of how long its tie had lasted when that item or an earlier one arrived. */
  drawWaits(): { waits: Expression[]; lengths: Expression[] } {
    const lengths: Expression[] = [];
    let before: Expression = IMPOSSIBLE;
    const waits = this.places.map(({ opensTie, isTied, isAhead }, place) => {
      const noise = math.uniform(RESPONDENTS);
      const alone = subtract(log(negate(log(noise))), this.onward[place]);
      const time = choose(
        isTied,
        subtract(logTruncated(noise, this.pressure(place)), this.own[place]),
        alone,
      );
      const earlier = lengths.at(-1);
      if (earlier !== undefined) before = choose(opensTie, logAddExp(before, earlier), before);
      lengths.push(earlier === undefined ? time : choose(opensTie, time, math.max(earlier, time)));
      return choose(isAhead, logAddExp(before, time), before);
    });
    return { waits, lengths };
  }

  /** After a tie's last arrival, the next comes at the rate of all those behind. */
  drawDeadlines(lengths: readonly Expression[]): Expression[] {
    const deadlines: Expression[] = [];
    for (let place = this.places.length - 1; place >= 0; place--) {
      const { closesTie, isTied } = this.places[place];
      const further = log(negate(log(math.uniform(RESPONDENTS))));
      const own = logAddExp(add(lengths[place], this.behind[place]), further);
      deadlines[place] = choose(isTied, choose(closesTie, own, deadlines.at(place + 1) ?? 0), 0);
    }
    return deadlines;
  }

  /** If a log weight is in proportion to an item's variable, the waits say where all such variables lie. */
  frameOf(field: Node): Frame | undefined {
    const slope = derivative(field)(log(this.graph.response[0]));
    if (field.over !== ITEMS || math.overOf(slope) & ITEMS) return undefined;
    const sumOf = (valueAt: (place: number) => Expression): Expression =>
      math.total(
        RESPONDENTS,
        multiply(
          less(0, slope),
          add(...this.places.map(({ isAhead }, place) => choose(isAhead, valueAt(place), 0))),
        ),
      );
    const slopes = add(
      sumOf(() => slope),
      1,
    );
    return {
      centre: math.divide(negate(sumOf((place) => this.waits[place])), slopes),
      stretch: math.divide(
        add(
          sumOf(() => 1),
          1,
        ),
        slopes,
      ),
    };
  }

  /** The logarithm of a tied item's rate times the time to its deadline. */
  private pressure(place: number): Expression {
    const excess = subtract(this.own[place], this.behind[place]);
    return math.min(add(excess, this.deadlines.at(place) ?? 0), 40);
  }
}

/** log(1 − e^−x), from log x. */
function logArrival(logPressure: Expression): Expression {
  const pressure = exp(logPressure);
  const series = add(logPressure, multiply(pressure, subtract(multiply(pressure, 1 / 24), 0.5)));
  return choose(
    less(pressure, SMALL),
    series,
    log(subtract(1, exp(negate(math.max(pressure, SMALL))))),
  );
}

/** The logarithm of an exponential draw that is under x, from log x. */
function logTruncated(noise: Expression, logPressure: Expression): Expression {
  const logShare = add(log(noise), logArrival(logPressure));
  const share = exp(logShare);
  const series = add(logShare, multiply(share, add(0.5, multiply(share, 5 / 24))));
  return choose(
    less(share, SMALL),
    series,
    log(negate(log(math.max(subtract(1, share), 2 ** -24)))),
  );
}

/** The trapezoid rule over a deadline's logarithm starts here. The integral's relative error is then under 1e-4. */
const EARLIEST = -10;

/**
 * In float64, by place: the logarithm of the chance that its item comes before all that are left. Those
 * that tie share theirs evenly.
 */
export function logChancesOf(
  ties: readonly (readonly number[])[],
  logWeightOf: (item: number) => number,
): number[] {
  const chances: number[] = [];
  let onward = -Infinity;
  for (let at = ties.length - 1; at >= 0; at--) {
    const [tie, behind] = [ties[at].map(logWeightOf), onward];
    for (const each of tie)
      onward = Math.max(each, onward) + Math.log1p(Math.exp(-Math.abs(each - onward)));
    const whole =
      at === ties.length - 1 ? 0 : tie.length === 1 ? tie[0] - onward : logTieChance(tie, behind);
    for (let left = tie.length; left > 0; left--) chances.push(whole / tie.length);
  }
  return chances.reverse();
}

/** Kalbfleisch & Prentice 1973: the mean over an exponential deadline of the chance that all arrive by then. */
function logTieChance(tie: readonly number[], behind: number): number {
  const rates = tie.map((each) => Math.exp(each - behind));
  const step = Math.min(0.5, 1 / Math.sqrt(tie.length + 1));
  let sum = 0;
  for (let at = EARLIEST; at < Math.log(2 * tie.length + 20); at += step) {
    const deadline = Math.exp(at);
    sum += rates.reduce(
      (all, rate) => -all * Math.expm1(-rate * deadline),
      Math.exp(at - deadline),
    );
  }
  return Math.log(step * sum);
}
