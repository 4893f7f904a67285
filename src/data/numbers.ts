/** Responses that are numbers, with either decimal mark. */
import { InputError } from '../platform/errors.js';
import { PLAIN_CODE } from './missing-codes.js';
import type { ReadOptions } from './options.js';
import { quote } from './phrases.js';
import { AmbiguityError } from './reading/ambiguity.js';
import { valueKey } from './values.js';

const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/;

/** The mark may part thousands. */
const THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Kernels square a number in float32. */
export const LARGEST_NUMBER = 1e14;

export function isNumber(key: string): boolean {
  return NUMBER.test(key);
}

interface Seen {
  readonly text: string;
  readonly place: string;
}

/** Reads each different text once, and remembers what could be misread. */
export class NumberReader {
  readonly values: number[] = [];
  /** By mark: a text in which it may part thousands, or `null` once one has shown that it does not. */
  private readonly marks = new Map<string, Seen | null>();
  private readonly codes = new Map<number, Seen>();

  constructor(private readonly options: ReadOptions) {}

  /** @returns Its place in `values`, from 1. */
  read(text: string, key: string, place: () => string, hint: () => string): number {
    const value = isNumber(key) ? Number(key.replace(',', '.')) : NaN;
    if (!(Math.abs(value) <= LARGEST_NUMBER))
      throw new InputError(
        `${place()}: ${quote(text)} is ${isNumber(key) ? 'too large' : 'no number'}. ` +
          `Correct it, or use --missing ${quote(text)} if it means no response.${hint()}`,
      );
    const mark = /[.,]/.exec(text)?.[0];
    if (mark && !THOUSANDS.test(text)) this.marks.set(mark, null);
    else if (mark && !this.marks.has(mark)) this.marks.set(mark, { text, place: place() });
    if (PLAIN_CODE.test(key) && !this.options.include?.map(valueKey).includes(key))
      this.codes.set(value, { text, place: place() });
    return this.values.push(value);
  }

  /** @throws InputError if a number could be a thousand times as large, or a code for no response. */
  refuseDoubts(): void {
    const doubtful = this.marks.has(',') && (this.marks.get(',') ?? this.marks.get('.'));
    if (doubtful)
      throw new InputError(
        `${doubtful.place}: the mark in ${quote(doubtful.text)} could part thousands or decimals. ` +
          'Write the numbers with a decimal point, and nothing between thousands.',
      );

    const others = this.values.filter((value) => !this.codes.has(value));
    const [least, most] = [Math.min, Math.max].map((pick) =>
      others.reduce((a, b) => pick(a, b), others[0]),
    );
    const { missing = [], include = [] } = this.options;
    for (const [value, { text, place }] of this.codes) {
      const isFar =
        value < 0 && least >= 0 ? true : Math.max(least - value, value - most) > (most - least) / 2;
      if (isFar && most > least)
        throw new AmbiguityError(
          `${place}: ${quote(text)} is far from the other numbers, and could be a code`,
          [
            ['it means no response', { missing: [...missing, text] }],
            ['it is a response', { include: [...include, text] }],
          ],
        );
    }
  }
}
