import { logBeta } from '../../math/special.js';
import type { BetaPrior } from '../beta-prior.js';
import { bundleCount, runStart, type DrawBlock } from '../draws.js';
import { variableNamed, type Variable } from '../model.js';
import type { GcmSpecification } from './specification.js';

/** This many probabilities, none under float32's smallest, multiply safely in float64. */
const FACTORS_PER_LOGARITHM = 6;

const BYTE_LIMIT = 255;

/** log p(responses, key, parameters) of each draw, with densities on the probability scale. */
export function fillLogPosterior(
  specification: GcmSpecification,
  reals: readonly Variable[],
  block: DrawBlock,
): void {
  const length = block.draws * block.lanes;
  for (let bundle = 0; bundle < bundleCount(block); bundle++) {
    const run = (scalar: number): Float32Array => {
      const start = runStart(block, 'reals', bundle, scalar);
      return block.reals.subarray(start, start + length);
    };
    const runOf = (name: string): Float32Array => run(variableNamed(reals, name).offset);

    const total = Float64Array.from(runOf('deviance'), (deviance) => -deviance / 2);
    for (const name of ['ability', 'bias', 'difficulty', 'baseRate'] as const) {
      addBetaLogDensities(total, specification.priors[name], variableNamed(reals, name), run);
    }

    const yesKeys = countYesKeys(block, bundle);
    const learned = runOf('baseRate');
    for (let index = 0; index < length; index++) {
      const baseRate = specification.fixedBaseRate ?? learned[index];
      total[index] +=
        yesKeys[index] * Math.log(baseRate) +
        (block.shape.categories - yesKeys[index]) * Math.log1p(-baseRate);
    }
    runOf('logPosterior').set(total);
  }
}

function addBetaLogDensities(
  total: Float64Array,
  { alpha, beta }: BetaPrior,
  { offset, size }: Variable,
  run: (scalar: number) => Float32Array,
): void {
  if (alpha === 1 && beta === 1) return;
  const constant = size * logBeta(alpha, beta);
  for (let index = 0; index < total.length; index++) total[index] -= constant;

  for (let first = 0; first < size; first += FACTORS_PER_LOGARITHM) {
    const runs = Array.from({ length: Math.min(FACTORS_PER_LOGARITHM, size - first) }, (_, step) =>
      run(offset + first + step),
    );
    for (let index = 0; index < total.length; index++) {
      let product = 1;
      let complement = 1;
      for (const values of runs) {
        product *= values[index];
        complement *= 1 - values[index];
      }
      total[index] += (alpha - 1) * Math.log(product) + (beta - 1) * Math.log(complement);
    }
  }
}

function countYesKeys(block: DrawBlock, bundle: number): Uint32Array {
  const length = block.draws * block.lanes;
  const counts = new Uint32Array(length);
  const items = block.shape.categories;
  const start = runStart(block, 'categories', bundle, 0);
  // Where runs are whole words, one addition counts four keys, until a byte is about to overflow.
  const Word = length % 4 === 0 ? Uint32Array : Uint8Array;
  const partial = new Word(length / Word.BYTES_PER_ELEMENT);
  const keys = new Word(
    block.categories.buffer as ArrayBuffer,
    block.categories.byteOffset + start,
    items * partial.length,
  );
  for (let first = 0; first < items; first += BYTE_LIMIT) {
    for (let item = first; item < Math.min(items, first + BYTE_LIMIT); item++) {
      for (let word = 0; word < partial.length; word++)
        partial[word] += keys[item * partial.length + word];
    }
    const bytes = new Uint8Array(partial.buffer);
    for (let index = 0; index < length; index++) counts[index] += bytes[index];
    partial.fill(0);
  }
  return counts;
}
