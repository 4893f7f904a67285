/** The estimates in any model's result, one number at a time, for tables and figures. */
import { isObject } from '../platform/option-rules.js';
import type { Estimate } from './result.js';

/** What a result says of each respondent or item, whatever the model. No variable can be called so. */
export const UNIT_FIELDS: readonly string[] = [
  ...['id', 'columns', 'text', 'choices', 'responses', 'pValue', 'flags', 'discriminationPValue'],
  ...['answer', 'known', 'probabilities', 'modelProbabilities', 'tie', 'majority'],
  ...['hitRate', 'falseAlarmRate', 'agreement', 'biasByLabel', 'culture', 'cultureProbabilities'],
  ...['fit', 'sumScore', 'lz'],
];

export interface Measure {
  readonly variable: string;
  /** On each further axis: a label, or a place from 1. */
  readonly places: readonly string[];
  /** A probability that was averaged has only a mean. */
  readonly isProbability: boolean;
  /** It is a place in a list, such as a class, and no probability. */
  readonly isWhole?: boolean;
  readonly of: (row: object) => Estimate | null;
}

/** @param rows The items, the respondents, or the parameters alone in a list. */
export function measuresOf(rows: readonly object[], without: readonly string[] = []): Measure[] {
  const within = (path: readonly string[], places: readonly string[]): Measure[] => {
    const at = (row: object): unknown =>
      path.reduce<unknown>((value, key) => (value as Record<string, unknown> | null)?.[key], row);
    const values = rows.map(at).filter((value) => value !== null && value !== undefined);
    const first = values.at(0);
    const common = { variable: path[0], places };
    const isWhole = path.length === 1 && values.every(Number.isInteger);
    if (typeof first === 'number')
      return [
        { ...common, isProbability: true, isWhole, of: (row) => ({ mean: at(row) }) as Estimate },
      ];
    if (isEstimate(first))
      return [{ ...common, isProbability: false, of: (row) => (at(row) ?? null) as Estimate }];
    if (typeof first !== 'object') return [];
    // Lists may differ in length, as the thresholds of items with different levels do.
    const keys = new Set(values.flatMap((value) => Object.keys(value)));
    return [...keys].flatMap((key) =>
      within([...path, key], [...places, Array.isArray(first) ? String(Number(key) + 1) : key]),
    );
  };
  return Object.keys(rows[0])
    .filter((name) => !UNIT_FIELDS.includes(name) && !without.includes(name))
    .flatMap((name) => within([name], []));
}

/** Labels may be called `mean` or `centered`, but then they hold no number and no null. */
function isEstimate(value: unknown): value is Estimate {
  if (!isObject(value) || !('mean' in value && 'centered' in value)) return false;
  return typeof value.mean === 'number' && typeof value.centered !== 'number';
}

/** `guessRate` is "guess rate". */
export function inWords(variable: string): string {
  return variable.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
