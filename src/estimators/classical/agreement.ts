/**
 * How far each pair of respondents agree, beyond chance, over the items that both answered. Under
 * one culture, each measure is expected to be the product of their competences.
 */
import { choicesOf, forEachInLine, hasNumbers, YES, type Responses } from '../../data/responses.js';
import { countBits, WORD_BITS } from '../../math/bits.js';
import { asNumbers, correlations } from './informal.js';
import type { Measure } from './measure.js';
import type { Pace } from './pace.js';

export const AGREEMENT_METHODS = ['covariance', 'matches', 'correlation'] as const;

export type AgreementMethod = (typeof AGREEMENT_METHODS)[number];

/** Symmetric, by rows. It lists only the pairs that share enough items, so work on it follows those. */
export interface PairMatrix {
  readonly size: number;
  /** Where each row begins in the other two, and then their length. */
  readonly starts: Uint32Array;
  readonly others: Uint16Array;
  readonly values: Float64Array;
}

export interface Agreement extends PairMatrix {
  readonly measuredPairs: number;
  /** The mean number of items that a measured pair shares. */
  readonly meanOverlap: number;
}

/** Up to 32 items with the same number of choices, a bit to each. */
interface Word {
  readonly choices: number;
  /** Those who answered any of the items, in ascending order. */
  readonly respondents: Uint32Array;
  /** For each of them: the items answered, and then those given each label. */
  readonly masks: Int32Array;
  /** The place of the first respondent whose row is still to come. */
  next: number;
}

/** A measure that takes a word at a time. */
interface BitMeasure extends Omit<Measure, 'compare'> {
  add(word: Word, place: number): void;
  clear(): void;
}

export function usualMethod(data: Responses): AgreementMethod {
  if (data.ordinal || hasNumbers(data)) return 'correlation';
  return data.multipleChoice ? 'matches' : 'covariance';
}

/** @param baseRate The share of items whose answer is Yes, which scales a covariance. */
export async function measureAgreement(
  data: Responses,
  method: AgreementMethod,
  baseRate: number,
  pace: Pace,
): Promise<Agreement> {
  const size = data.respondents.length;
  const measure =
    method === 'correlation' ? correlations(asNumbers(data)) : ofLabels(data, method, baseRate);
  const values = new Float64Array(size * size).fill(NaN);
  let [measuredPairs, overlap] = [0, 0];
  for (let row = 0; row < size; row++) {
    measure.compare(row);
    for (let other = 0; other < row; other++) {
      const value = measure.valueOf(other);
      if (Number.isNaN(value)) continue;
      values[row * size + other] = values[other * size + row] = value;
      measuredPairs++;
      overlap += measure.shared[other];
    }
    await pace((row / size) ** 2);
  }
  return {
    ...packed(size, values, measuredPairs),
    measuredPairs,
    meanOverlap: overlap / measuredPairs,
  };
}

/** In place, from a square that has NaN for the rest. */
function packed(size: number, values: Float64Array, pairs: number): PairMatrix {
  const [starts, others] = [new Uint32Array(size + 1), new Uint16Array(2 * pairs)];
  for (let row = 0, end = 0; row < size; starts[++row] = end) {
    for (let other = 0; other < size; other++) {
      if (Number.isNaN(values[row * size + other])) continue;
      others[end] = other;
      values[end++] = values[row * size + other];
    }
  }
  return { size, starts, others, values: values.subarray(0, others.length) };
}

function ofLabels(data: Responses, method: AgreementMethod, baseRate: number): Measure {
  const [size, stride] = [data.respondents.length, 1 + data.labels.length];
  const measure =
    method === 'covariance' ? covariance(size, stride, baseRate) : matches(size, stride);
  const words = packWords(data, stride);
  return {
    ...measure,
    compare(row) {
      measure.clear();
      for (const word of words)
        if (word.respondents.at(word.next) === row) measure.add(word, word.next++);
    },
  };
}

/** The sample covariance of two respondents' Yeses, over π(1 − π). Their biases do not enter it. */
function covariance(size: number, stride: number, baseRate: number): BitMeasure {
  const counts = Array.from({ length: 4 }, () => new Int32Array(size));
  const [shared, own, theirs, both] = counts;
  return {
    shared,
    add({ respondents, masks }, place) {
      const [answered, yes] = [masks[place * stride], masks[place * stride + 1 + YES]];
      for (let earlier = 0; earlier < place; earlier++) {
        const other = respondents[earlier];
        const otherAnswered = masks[earlier * stride];
        const otherYes = masks[earlier * stride + 1 + YES];
        shared[other] += countBits(answered & otherAnswered);
        own[other] += countBits(yes & otherAnswered);
        theirs[other] += countBits(answered & otherYes);
        both[other] += countBits(yes & otherYes);
      }
    },
    valueOf(other) {
      const items = shared[other];
      if (items < 2) return NaN;
      const moment = (items * both[other] - own[other] * theirs[other]) / (items * (items - 1));
      return moment / (baseRate * (1 - baseRate));
    },
    clear() {
      for (const count of counts) count.fill(0);
    },
  };
}

/** Matches, less the 1 in L that even guesses among L choices would give, as a share of the rest. */
function matches(size: number, stride: number): BitMeasure {
  const [shared, matched] = [new Int32Array(size), new Int32Array(size)];
  const byChance = new Float64Array(size);
  return {
    shared,
    add({ respondents, masks, choices }, place) {
      for (let earlier = 0; earlier < place; earlier++) {
        const other = respondents[earlier];
        const items = countBits(masks[place * stride] & masks[earlier * stride]);
        let alike = 0;
        for (let mask = 1; mask < stride; mask++)
          alike |= masks[place * stride + mask] & masks[earlier * stride + mask];
        shared[other] += items;
        matched[other] += countBits(alike);
        byChance[other] += items / choices;
      }
    },
    valueOf: (other) =>
      shared[other] === 0
        ? NaN
        : (matched[other] - byChance[other]) / (shared[other] - byChance[other]),
    clear() {
      for (const count of [shared, matched, byChance]) count.fill(0);
    },
  };
}

/** A word lists only those who have a bit in it, so memory follows the responses. */
function packWords(data: Responses, stride: number): Word[] {
  const itemsByChoices = Array.from({ length: stride }, (): number[] => []);
  data.items.forEach((_, item) => itemsByChoices[choicesOf(data, item).length].push(item));
  const scratch = new Int32Array(data.respondents.length * stride);

  const pack = (items: readonly number[], choices: number): Word => {
    const present: number[] = [];
    items.forEach((item, bit) => {
      forEachInLine(data.byItem, item, (respondent, label) => {
        if (scratch[respondent * stride] === 0) present.push(respondent);
        scratch[respondent * stride] |= 1 << bit;
        scratch[respondent * stride + 1 + label] |= 1 << bit;
      });
    });
    const respondents = Uint32Array.from(present).sort();
    const masks = new Int32Array(respondents.length * stride);
    respondents.forEach((respondent, place) => {
      const own = scratch.subarray(respondent * stride, (respondent + 1) * stride);
      masks.set(own, place * stride);
      own.fill(0);
    });
    return { choices, respondents, masks, next: 0 };
  };

  // To agree on an item with one choice shows nothing.
  return itemsByChoices.flatMap((items, choices) =>
    Array.from({ length: choices < 2 ? 0 : Math.ceil(items.length / WORD_BITS) }, (_, word) =>
      pack(items.slice(word * WORD_BITS, (word + 1) * WORD_BITS), choices),
    ),
  );
}
