import { LARGEST_PROBABILITY, runStart, type ScalarKind } from '../../../models/draws.js';
import { MOVES, PROBABILITY_UNITS, type BlockResult } from '../../engine.js';
import { handOver, type Cohort } from './cohort.js';

type Move = (typeof MOVES)[number];

/** Writes one cohort's part of a block's result. Values are given as `[scalar][chain]`. */
export class Recorder {
  /** The draw being written, counted within the block. */
  draw = 0;
  private readonly counts: Uint32Array;
  private readonly probabilitySums: Uint32Array;

  constructor(
    private readonly cohort: Cohort,
    private readonly result: BlockResult,
  ) {
    const probabilities = result.probabilitySums.length / cohort.jobChains;
    this.counts = new Uint32Array(MOVES.length * cohort.chains);
    this.probabilitySums = new Uint32Array(probabilities * cohort.chains);
  }

  /** Each chain's count of accepted proposals, to be added to. */
  accepted(move: Move): Uint32Array {
    const first = MOVES.indexOf(move) * this.cohort.chains;
    return this.counts.subarray(first, first + this.cohort.chains);
  }

  /** Only a block that keeps draws does. */
  get wantsProbabilities(): boolean {
    return this.probabilitySums.length > 0;
  }

  addProbabilities(probabilities: Float64Array): void {
    const sums = this.probabilitySums;
    for (let index = 0; index < sums.length; index++)
      sums[index] += (probabilities[index] * PROBABILITY_UNITS + 0.5) | 0;
  }

  /** Writes the probabilities that have these odds, from the scalar `offset` on. */
  writeOdds(offset: number, odds: Float64Array): void {
    const { reals } = this.result.draws;
    const { chains } = this.cohort;
    const { starts, stride } = this.places('reals', offset);
    for (let scalar = 0; scalar * chains < odds.length; scalar++) {
      for (let chain = 0; chain < chains; chain++) {
        const value = odds[scalar * chains + chain];
        const probability = value / (1 + value);
        reals[starts[chain] + scalar * stride] =
          probability < LARGEST_PROBABILITY ? probability : LARGEST_PROBABILITY;
      }
    }
  }

  writeChances(offset: number, chances: Float64Array): void {
    this.write('reals', offset, chances, LARGEST_PROBABILITY);
  }

  write(kind: ScalarKind, offset: number, values: Float64Array, most = Infinity): void {
    const target = this.result.draws[kind];
    const { chains } = this.cohort;
    const { starts, stride } = this.places(kind, offset);
    for (let scalar = 0; scalar * chains < values.length; scalar++) {
      for (let chain = 0; chain < chains; chain++)
        target[starts[chain] + scalar * stride] = Math.min(most, values[scalar * chains + chain]);
    }
  }

  finish(): void {
    handOver(this.cohort, this.counts, this.result.accepted);
    handOver(this.cohort, this.probabilitySums, this.result.probabilitySums);
  }

  /** Where each chain's value of one scalar goes, and how far on the next scalar's does. */
  private places(kind: ScalarKind, scalar: number): { starts: number[]; stride: number } {
    const block = this.result.draws;
    const { lanes } = block;
    const { first, chains } = this.cohort;
    const starts: number[] = [];
    for (let chain = first; chain < first + chains; chain++) {
      const run = runStart(block, kind, Math.floor(chain / lanes), scalar);
      starts.push(run + this.draw * lanes + (chain % lanes));
    }
    return { starts, stride: runStart(block, kind, 0, 1) };
  }
}
