/** The responses sorted into kinds, each with its own formula, so that no kernel branches on one. */
import { forEachInLine, groupLines, type Lines, type Responses } from '../data/responses.js';
import { dependsOn, nodesOf, recursion, substitution, valueAt, type Rewrite } from './algebra.js';
import {
  data,
  is,
  ITEMS,
  max,
  otherSide,
  overOf,
  pick,
  rebuild,
  RESPONDENTS,
  type Expression,
  type Node,
  type Side,
} from './expression.js';
import type { Graph } from './graph.js';
import { Ranking } from './ranking.js';

export type BothLines = Readonly<Record<Side, Lines>>;

/** Each kind costs a little in every line, and its own code. */
const MOST = { strata: 32, kindsByItem: 160 };

/** A side's units, sorted by the data that a response's chance reads of them, such as a known group. */
interface Strata {
  readonly ofUnit: Uint8Array;
  /** For each stratum, that data's values. */
  readonly values: readonly (readonly [Node, number])[][];
}

/** A kind is a label, from a stratum of respondents to a stratum of items. */
export class Kinds {
  /** The chance of a response of each kind. */
  readonly chances: readonly Expression[];
  /** With kinds in place of labels. */
  readonly lines: BothLines;
  readonly responses: number;
  /** Where the responses are ranks. Each place in an order is then a kind. */
  readonly ranking: Ranking | null;
  private readonly felt = new Map<Node, BothLines>();
  private readonly counts = new Map<string, Expression>();

  constructor(graph: Graph, { byRespondent, byItem, ranked }: Responses) {
    const { response } = graph;
    this.responses = byItem.others.length;
    this.chances = response;
    this.lines = { [RESPONDENTS]: byRespondent, [ITEMS]: byItem };

    this.ranking = ranked ? new Ranking(graph, byRespondent) : null;
    if (this.ranking) {
      this.chances = this.ranking.waits.map(() => response[0]);
      this.lines = this.ranking.lines;
      return;
    }

    const rows = stratify(graph, RESPONDENTS);
    let columns = picksDiscretes(graph) ? oneStratum(byItem.count) : stratify(graph, ITEMS);
    if (rows.values.length === 1 && columns.values.length === 1) return;
    const codeOf = (row: number, column: number, label: number): number =>
      (rows.ofUnit[row] * MOST.strata + columns.ofUnit[column]) * response.length + label;
    const findCodes = (): number[] => {
      const found = new Set<number>();
      for (let row = 0; row < byRespondent.count; row++)
        forEachInLine(byRespondent, row, (column, label) => found.add(codeOf(row, column, label)));
      return [...found].sort((first, second) => first - second);
    };
    if (findCodes().length > MOST.kindsByItem) columns = oneStratum(byItem.count);

    const codes = findCodes();
    const kindOf = new Map(codes.map((code, kind) => [code, kind]));
    this.chances = codes.map((code) => {
      const both = Math.floor(code / response.length);
      const known = [
        ...rows.values[Math.floor(both / MOST.strata)],
        ...columns.values[both % MOST.strata],
      ];
      return substitution(new Map(known))(response[code % response.length]);
    });
    const regroup = (lines: Lines): Lines =>
      groupLines(lines.count, codes.length, this.responses, (visit) => {
        for (let line = 0; line < lines.count; line++) {
          forEachInLine(lines, line, (other, label, number) => {
            const code = lines === byItem ? codeOf(other, line, label) : codeOf(line, other, label);
            visit(line, other, kindOf.get(code) as number, number);
          });
        }
      });
    this.lines = { [RESPONDENTS]: regroup(byRespondent), [ITEMS]: regroup(byItem) };
  }

  /** Without the responses whose data keeps them from reading a field, as a Q-matrix does. */
  linesFeeling(field: Node): BothLines {
    const side = field.over as Side;
    const feels = this.feels(field, otherSide(side));
    const lines = this.felt.get(field) ?? this.only(side, feels, (_, other) => other);
    this.felt.set(field, lines);
    return lines;
  }

  /** Data: 0 for a unit that has none of those responses. */
  isFelt(field: Node): Expression {
    const side = field.over as Side;
    const lines = this.linesFeeling(field)[side];
    const counts = weighedCounts(
      lines,
      this.chances.map(() => 1),
    );
    return data(side, counts.map(Math.sign));
  }

  /** For a global field: the items that read it, their responses, and a formula without what they never pick. */
  itemsFeeling(field: Node): { isFelt: Expression; lines: BothLines; narrow: Rewrite } {
    const feels = this.feels(field, ITEMS);
    const narrow = recursion((node, recur) => {
      const [index, ...options] = node.operands;
      const isOfGlobals = is(node, 'pick') && node.over === ITEMS && is(index, 'data');
      if (!isOfGlobals || !feels.includes(1)) return rebuild(node, node.operands.map(recur));
      const picked = (index.values as Float64Array).filter((_, item) => feels[item]);
      return pick(
        index,
        options.map((own, at) => recur(picked.includes(at) ? own : options[picked[0]])),
      );
    });
    return { isFelt: data(ITEMS, feels), lines: this.only(ITEMS, feels, (line) => line), narrow };
  }

  /** For each unit of a side: 0 if its data keeps its responses from reading the field. */
  private feels(field: Node, side: Side): Uint8Array {
    const feels = recursion(
      (node, recur) => {
        const [index, ...options] = node.operands;
        if (node === field || !dependsOn(node, [field])) return Number(node === field);
        const isByData = is(node, 'pick') && is(index, 'data') && index.over === side;
        return isByData ? pick(index, options.map(recur)) : max(...node.operands.map(recur));
      },
      () => 0,
    );
    const isFelt = max(...this.chances.map(feels));
    return new Uint8Array(this.lines[side].count).map((_, unit) => valueAt(isFelt, unit));
  }

  /** @param unitOf Of a response's two units, that by which it is kept. */
  private only(
    side: Side,
    kept: Uint8Array,
    unitOf: (line: number, other: number) => number,
  ): BothLines {
    if (!kept.includes(0)) return this.lines;
    const lines = this.lines[side];
    const forEachKept: Parameters<typeof groupLines>[3] = (visit) => {
      for (let line = 0; line < lines.count; line++)
        forEachInLine(lines, line, (other, kind, number) => {
          if (kept[unitOf(line, other)]) visit(line, other, kind, number);
        });
    };
    let count = 0;
    forEachKept(() => count++);
    if (count === 0) return this.lines;
    return { ...this.lines, [side]: groupLines(lines.count, lines.labels, count, forEachKept) };
  }

  /** For each unit, how many responses it has, when each kind counts by its weight. */
  count(side: Side, weights: readonly number[]): Expression {
    const key = `${side} ${weights.join()}`;
    const counts = this.counts.get(key) ?? data(side, weighedCounts(this.lines[side], weights));
    this.counts.set(key, counts);
    return counts;
  }
}

export function responsesOfKind({ count, labels, starts }: Lines, kind: number): number {
  let sum = 0;
  for (let at = kind; at < count * labels; at += labels) sum += starts[at + 1] - starts[at];
  return sum;
}

function oneStratum(units: number): Strata {
  return { ofUnit: new Uint8Array(units), values: [[]] };
}

/** Whether an item's data picks among a respondent's discrete values, as a Q-matrix does. Its tables serve better than kinds. */
function picksDiscretes({ response, discretes }: Graph): boolean {
  const fields = discretes.flatMap(({ axis, field }) => (axis === RESPONDENTS ? field : []));
  return nodesOf(response).some((node) => {
    const [index, ...options] = node.operands;
    const isOwn = (option: Expression): boolean =>
      overOf(option) === RESPONDENTS && dependsOn(option, fields);
    return is(node, 'pick') && is(index, 'data') && index.over === ITEMS && options.every(isOwn);
  });
}

/** Data that takes too many values stays in the formula, and so do measurements. */
function stratify({ response, units }: Graph, side: Side): Strata {
  const known = nodesOf(response).filter(
    ({ over, values }) => over === side && values?.every(Number.isInteger),
  );
  const { ofUnit } = oneStratum(units[side]);
  const strata = new Map<string, number>();
  const values: Strata['values'][number][] = [];
  for (let unit = 0; known.length > 0 && unit < ofUnit.length; unit++) {
    const own = known.map((node) => valueAt(node, unit));
    ofUnit[unit] =
      strata.get(own.join()) ?? values.push(known.map((node, at) => [node, own[at]])) - 1;
    strata.set(own.join(), ofUnit[unit]);
    if (values.length > MOST.strata) break;
  }
  return values.length > 0 && values.length <= MOST.strata
    ? { ofUnit, values }
    : oneStratum(units[side]);
}

function weighedCounts({ count, labels, starts }: Lines, weights: readonly number[]): Float64Array {
  const counts = new Float64Array(count);
  weights.forEach((weight, kind) => {
    for (let line = 0, at = kind; weight !== 0 && line < count; line++, at += labels)
      counts[line] += weight * (starts[at + 1] - starts[at]);
  });
  return counts;
}
