/** Whether numbers come from a slider, and where its ends are. */
import { InputError } from '../platform/errors.js';
import { quote } from './phrases.js';
import { listResponses, type Responses } from './responses.js';

export type Bounds = readonly [low: number, high: number];

/** Narrowest first. */
const USUAL: readonly Bounds[] = [
  [0, 1],
  [-1, 1],
  [1, 10],
  [0, 10],
  [-10, 10],
  [0, 100],
  [-50, 50],
  [-100, 100],
];

/** Responses pile up on an end if it has this many, and more than the number beside it. */
const PILE = 3;

/**
 * @param known Numbers by item, which must lie within them too.
 * @throws InputError if a number lies beyond those that were asked for.
 */
export function settleBounds(
  data: Responses,
  asked: Bounds | 'none' | undefined,
  known: Readonly<Partial<Record<number, number>>> = {},
): Bounds | undefined {
  const { item, label: numbers } = listResponses(data.byItem);
  const bounds =
    asked === 'none' ? undefined : (asked ?? findBounds(Float64Array.from(numbers).sort()));
  if (!bounds) return undefined;
  const refuse = (subject: string, at: number, number = bounds[0]): void => {
    if (number >= bounds[0] && number <= bounds[1]) return;
    throw new InputError(
      `${subject} item ${quote(data.items[at])} is ${number}, but the slider runs from ${bounds[0]} to ${bounds[1]}. Correct it, or give the ends with --bounds.`,
    );
  };
  for (let at = 0; at < numbers.length; at++) refuse('A response to', item[at], numbers[at]);
  for (const at of data.items.keys()) refuse('The --known answer to', at, known[at]);
  return bounds;
}

/** Those at which responses pile up; or a usual range that they reach an end of, and mostly fill. */
function findBounds(sorted: Float64Array): Bounds | undefined {
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const countOf = (number: number): number =>
    sorted.lastIndexOf(number) - sorted.indexOf(number) + 1;
  const isPiled = (end: number, inner?: number): boolean =>
    inner !== undefined && countOf(end) >= PILE && countOf(end) > countOf(inner);
  const [isLowPiled, isHighPiled] = [
    isPiled(
      least,
      sorted.find((number) => number > least),
    ),
    isPiled(
      most,
      sorted.findLast((number) => number < most),
    ),
  ];
  if (isLowPiled && isHighPiled) return [least, most];
  return USUAL.find(
    ([low, high]) =>
      low <= least &&
      most <= high &&
      (low === least || high === most) &&
      most - least > 0.75 * (high - low),
  );
}
