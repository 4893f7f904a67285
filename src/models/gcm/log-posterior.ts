import { logBeta } from '../../math/special.js';
import type { BetaPrior } from '../beta-prior.js';
import { bundleCount, runStart, type DrawBlock } from '../draws.js';
import { variableNamed, type Variable } from '../model.js';
import { UNIT_PARAMETERS } from './constraints.js';
import type { GcmSpecification } from './specification.js';

/** This many probabilities, none under float32's smallest, multiply safely in float64. */
const FACTORS_PER_LOGARITHM = 6;

const BYTE_LIMIT = 255;

/**
 * Fills in log p(responses, key, parameters) of each draw, with densities on the probability scale.
 * It serves the kernels that are written by hand, which leave that out.
 */
export function logPosteriorFiller(
  specification: GcmSpecification,
  reals: readonly Variable[],
): (block: DrawBlock) => void {
  const scalarsByPrior = groupByPrior(specification, reals);

  return (block) => {
    const length = block.draws * block.lanes;
    for (let bundle = 0; bundle < bundleCount(block); bundle++) {
      const run = (scalar: number): Float32Array => {
        const start = runStart(block, 'reals', bundle, scalar);
        return block.reals.subarray(start, start + length);
      };
      const runOf = (name: string): Float32Array => run(variableNamed(reals, name).offset);

      const total = logLikelihoodsOf(runOf('deviance'));
      for (const [prior, scalars] of scalarsByPrior)
        addBetaLogDensities(total, prior, scalars, run);

      const yesKeys = countYesKeys(block, bundle);
      const keys = block.shape.categories;
      const { fixedBaseRate } = specification;
      if (fixedBaseRate === null) addKeysAtLearnedRate(total, yesKeys, keys, runOf('baseRate'));
      else addKeysAtFixedRate(total, yesKeys, keys, fixedBaseRate);
      runOf('logPosterior').set(total);
    }
  };
}

// Each loop over draws has a function of its own, which V8 compiles soon and only once.

function logLikelihoodsOf(deviances: Float32Array): Float64Array {
  const logLikelihoods = new Float64Array(deviances.length);
  for (let index = 0; index < deviances.length; index++)
    logLikelihoods[index] = -deviances[index] / 2;
  return logLikelihoods;
}

function addKeysAtFixedRate(
  total: Float64Array,
  yeses: Uint32Array,
  keys: number,
  rate: number,
): void {
  const [ofYes, ofNo] = [Math.log(rate), Math.log1p(-rate)];
  for (let index = 0; index < total.length; index++)
    total[index] += yeses[index] * ofYes + (keys - yeses[index]) * ofNo;
}

function addKeysAtLearnedRate(
  total: Float64Array,
  yeses: Uint32Array,
  keys: number,
  rates: Float32Array,
): void {
  for (let index = 0; index < total.length; index++) {
    total[index] +=
      yeses[index] * Math.log(rates[index]) + (keys - yeses[index]) * Math.log1p(-rates[index]);
  }
}

/** The scalars that have each prior. A uniform one has a log density of 0, and is left out. */
function groupByPrior(
  { priors }: GcmSpecification,
  reals: readonly Variable[],
): [BetaPrior, number[]][] {
  return [...UNIT_PARAMETERS, 'baseRate' as const]
    .filter((name) => priors[name].alpha !== 1 || priors[name].beta !== 1)
    .map((name) => {
      const { offset, size } = variableNamed(reals, name);
      return [priors[name], Array.from({ length: size }, (_, unit) => offset + unit)];
    });
}

function addBetaLogDensities(
  total: Float64Array,
  { alpha, beta }: BetaPrior,
  scalars: readonly number[],
  run: (scalar: number) => Float32Array,
): void {
  const constant = scalars.length * logBeta(alpha, beta);
  for (let index = 0; index < total.length; index++) total[index] -= constant;

  for (let first = 0; first < scalars.length; first += FACTORS_PER_LOGARITHM) {
    const runs = scalars.slice(first, first + FACTORS_PER_LOGARITHM).map(run);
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
