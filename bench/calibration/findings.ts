/** From the ranks of a calibration to its verdict. */
import type { Random } from '../../src/math/random.js';
import { rankAmong, uniformityPValue } from './uniformity.js';

export interface Finding {
  readonly quantity: string;
  /** How many replicates had each rank, from 0 to the number of chains. */
  readonly histogram: readonly number[];
  readonly pValue: number;
}

/** For each quantity, the ranks of its true values among its draws. */
export class Ranks {
  private readonly histograms = new Map<string, number[]>();

  add(quantity: string, [truth, ...draws]: readonly number[], random: Random): void {
    const histogram = this.histograms.get(quantity) ?? new Array<number>(draws.length + 1).fill(0);
    histogram[rankAmong(truth, draws, random)]++;
    this.histograms.set(quantity, histogram);
  }

  findings(): Finding[] {
    return [...this.histograms].map(([quantity, histogram]) => ({
      quantity,
      histogram,
      pValue: uniformityPValue(histogram),
    }));
  }
}

/** The least uniform quantity, with its p-value corrected for the number of quantities. */
export function worstOf(findings: readonly Finding[]): Finding {
  const worst = findings.reduce((least, next) => (next.pValue < least.pValue ? next : least));
  return { ...worst, pValue: Math.min(1, worst.pValue * findings.length) };
}

/** Prints a cell's line of a study, and says whether it passes. */
export function reportCell(cell: string, findings: readonly Finding[], bound: number): boolean {
  const { quantity, histogram, pValue } = worstOf(findings);
  const passes = pValue >= bound;
  console.log(
    `${passes ? 'pass' : 'FAIL'}  ${cell}`.padEnd(40),
    `p = ${pValue.toPrecision(2)}`.padEnd(13),
    `${quantity}: ${histogram.join(' ')}`,
  );
  return passes;
}
