/** Checks given values against any model's graph, and lays them out as a draw would hold them. */
import { counted } from '../../data/phrases.js';
import { groupBy } from '../../math/group-by.js';
import { fieldsOf } from '../../model/algebra.js';
import { GLOBAL, is, type Expression } from '../../model/expression.js';
import type { Graph, Quantity } from '../../model/graph.js';
import { parametersOf, type Values } from '../../model/point.js';
import { InputError } from '../../platform/errors.js';
import { wholeNumber, type Rule } from '../../platform/option-rules.js';
import type { Given } from './given.js';

/** What is given of a variable. A later entry fills in over an earlier one. */
export interface Entry {
  readonly variable: string;
  /** As messages call it. */
  readonly field: string;
  /** One for all units, or a list with one each. `null` is drawn. */
  readonly value: unknown;
  /** It gives only this one of a vector's values. */
  readonly row?: number;
  /** In place of the range that the graph implies. */
  readonly rule?: Rule;
}

/** Printed to two decimals, chances can be this far from adding up to 1. */
export const ROUNDING = 0.02;

const within = (least: number, most: number, expected: string): Rule => [
  (value) => Number.isFinite(value) && (value as number) >= least && (value as number) <= most,
  expected,
];

/** NaN stands for what is to be drawn. */
export function knownValues(given: Given, graph: Graph, entries: readonly Entry[]): Values {
  const known = new Map<string, Float64Array>();
  for (const { variable, field, value, row, rule } of entries) {
    const quantity = parametersOf(graph).find(({ name }) => name === variable) as Quantity;
    const [units, rows] = [graph.units[quantity.axis], quantity.values.length];
    const table = known.get(variable) ?? new Float64Array(rows * units).fill(NaN);
    known.set(variable, table);

    const [test, expected] = rule ?? rangeOf(graph, quantity);
    const width = row === undefined ? rows : 1;
    const sets = row === undefined ? simplexesOf(graph, quantity) : [];
    const cellsOf = (own: unknown): unknown[] => {
      if (!Array.isArray(own)) return new Array<unknown>(width).fill(own);
      const cells: unknown[] = own.flat(3);
      // A fit leaves out the values that an item has no use for.
      while (given.isResult && cells.length < width) cells.push(null);
      return cells;
    };
    const fits = (own: unknown): boolean => {
      const cells = cellsOf(own);
      const addsUp = (set: number[]): boolean =>
        Math.abs(set.reduce((sum, at) => sum + Number(cells[at] ?? NaN), -1)) <= ROUNDING;
      return (
        own === null || (cells.every((cell) => cell === null || test(cell)) && sets.every(addsUp))
      );
    };
    const whole =
      width === 1
        ? expected
        : `a list of ${width}, each ${expected}${sets.length > 0 ? ', which add up to 1' : ''}`;
    const isEach = quantity.axis !== GLOBAL && isListOfUnits(value, width > 1);
    const owns = isEach ? value : [value];
    if (owns.length > units)
      throw new InputError(
        `${given.name}: ${field} has ${counted(owns.length, 'value')}, but there are only ${units}. Drop the flag that says so.`,
      );
    owns.forEach((own, unit) => {
      const cells = cellsOf(own);
      if (cells.length !== width)
        throw new InputError(
          `${given.name} has a list in ${field} that does not fit ${counted(width, nounOf(quantity))}. Give a number for each.`,
        );
      if (!fits(own))
        given.require(isEach ? `entry ${unit + 1} of ${field}` : field, own, [fits, whole]);
      cells.forEach((cell, at) => {
        const first = (row ?? at) * units;
        if (cell !== null)
          table.fill(cell as number, first + unit, first + (isEach ? unit + 1 : units));
      });
    });
  }
  return Object.fromEntries(known);
}

/** A vector's own list holds numbers, and a list of units' vectors holds lists. */
export function isListOfUnits(value: unknown, isVector: boolean): value is unknown[] {
  return Array.isArray(value) && !(isVector && typeof value[0] === 'number');
}

function nounOf({ by = [] }: Quantity): string {
  return by.length === 1 && by[0].endsWith('s') ? by[0].replace(/(?<=ss)es$|s$/, '') : 'value';
}

function isChance(graph: Graph, value: Expression): boolean {
  const { reals, simplexes } = graph;
  const fields = fieldsOf(value);
  return (
    simplexes.some(({ chances }) => chances.includes(value)) ||
    is(value, 'divide') ||
    (is(value, 'multiply') &&
      reals.some(({ field, law }) => fields.has(field) && law.family.endsWith('Beta'))) ||
    (is(value, 'pick') && value.operands.slice(1).every((own) => own === 0 || isChance(graph, own)))
  );
}

function rangeOf(graph: Graph, { values }: Quantity): Rule {
  const discrete = graph.discretes.find(({ field }) => field === values[0]);
  if (discrete) return wholeNumber(0, discrete.chances.length - 1);
  if (values.every((value) => isChance(graph, value))) return within(0, 1, 'a number from 0 to 1');
  return values.every((value) => is(value, 'exp'))
    ? within(0, Infinity, 'a number of 0 or more')
    : within(-Infinity, Infinity, 'a number');
}

/** Sets of a vector's values that add up to 1. They are the chances that share their coordinates. */
function simplexesOf(graph: Graph, { values }: Quantity): number[][] {
  if (!values.every((value) => isChance(graph, value))) return [];
  const firstOf = (row: number): number =>
    Math.min(...[...fieldsOf(values[row])].map(({ id }) => id));
  return [...groupBy([...values.keys()], firstOf).values()].filter(({ length }) => length > 1);
}

/** Chances that were given are reported as they were, but add up to 1 only roughly. */
export function normalised(graph: Graph, values: Values): Values {
  const entries = parametersOf(graph).map((quantity) => {
    const [table, units] = [
      Float64Array.from(values[quantity.name] ?? []),
      graph.units[quantity.axis],
    ];
    for (const set of simplexesOf(graph, quantity)) {
      for (let unit = 0; unit < units; unit++) {
        const sum = set.reduce((all, row) => all + table[row * units + unit], 0);
        for (const row of set) table[row * units + unit] /= sum;
      }
    }
    return [quantity.name, table] as const;
  });
  return Object.fromEntries(entries);
}
