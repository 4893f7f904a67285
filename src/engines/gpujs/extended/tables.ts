/** The state as kernels read it. kernels/gpujs/extended/cells.ts has the notation. */
import { exp } from '../../../math/fast-math.js';
import { createTable } from '../host/table.js';
import { safeRun } from '../runtime/passes.js';
import type { Table, Value } from '../runtime/runtime.js';
import { ALL_LABELS, type CellLayout } from './cells.js';
import { Guessing } from './guessing.js';
import type { CohortState, View } from './state.js';

/**
 * A state in which a response's G(x) is under this is rejected. With the bounds on logits and
 * locations, it keeps every factor inside float32.
 */
export const LEAST_GUESS = Math.exp(-30);

export class Tables {
  /** The lanes of a kernel's call. */
  readonly width: number;
  /** r and a, for each row cell. */
  readonly odds: Table;
  readonly abilities: Table;
  /** For each column cell. An ease includes its culture's location of ability. */
  private readonly signedEases: Table;
  /** `[row cell][chain]`: G(x). */
  readonly guesses: Float64Array;
  readonly guessing: Guessing;
  /** `[chain]`: the bias's total over the choices in hand. */
  private readonly offered: Float64Array;
  private largestOdds = 0;
  private largestEase = 0;

  constructor(
    private readonly state: CohortState,
    private readonly cells: CellLayout,
  ) {
    const { chains } = state;
    const table = (units: number): Table => createTable({ units, chains: this.width });
    const rowCells = cells.rows.labels.length;
    this.width = cells.copies * chains;
    this.odds = table(rowCells);
    this.abilities = table(rowCells);
    this.signedEases = table(cells.columns.labels.length);
    this.guesses = new Float64Array(rowCells * chains);
    this.guessing = new Guessing(state);
    this.offered = new Float64Array(chains);
  }

  /** Either kernel's arguments. */
  kernelValues(): Value[] {
    const run = safeRun(1 + this.largestOdds * this.largestEase);
    return [this.odds, this.abilities, this.signedEases, run];
  }

  /** Puts each respondent in every culture. */
  fillRespondents(view: View): void {
    this.guessing.update(view);
    this.fillGuesses();
    this.largestOdds = this.fillOdds(view(this.state.ability).odds);
  }

  /** Then takes each out of all but their own. */
  keepMembers(): void {
    const { chains, memberships } = this.state;
    const { copies, rows } = this.cells;
    const [odds, abilities] = [this.odds.values, this.abilities.values];
    if (copies === 1) return;
    for (let row = 0, at = 0; row * chains < memberships.length; row++) {
      for (let cell = rows.firsts[row]; cell < rows.firsts[row + 1]; cell++) {
        for (let culture = 0; culture < copies; culture++) {
          for (let chain = 0; chain < chains; chain++, at++) {
            const isMember = Number(memberships[row * chains + chain] === culture);
            odds[at] *= isMember;
            abilities[at] *= isMember;
          }
        }
      }
    }
  }

  fillEases(view: View): void {
    const { ability, populations } = this.state;
    const difficulty = populations.difficulty.axes.at(0);
    const factors = ability.locations.map(exp);
    this.largestEase = this.signEases(factors, difficulty && view(difficulty).odds);
  }

  /** @param odds Of the difficulties, if they are free. @returns The largest ease. */
  private signEases(factors: Float64Array, odds?: Float64Array): number {
    const { firsts, labels } = this.cells.columns;
    const { keys } = this.state;
    const { width } = this;
    const { values } = this.signedEases;
    let largest = 0;
    for (let column = 0; column < firsts.length - 1; column++) {
      const firstLane = (column * width) % factors.length;
      for (let cell = firsts[column]; cell < firsts[column + 1]; cell++) {
        const label = labels[cell];
        for (let lane = 0, slot = column * width; lane < width; lane++, slot++) {
          const ease = factors[firstLane + lane] / (odds ? odds[slot] : 1);
          values[cell * width + lane] = ease * (2 * Number(keys[slot] === label) - 1);
          if (ease > largest) largest = ease;
        }
      }
    }
    return largest;
  }

  private fillGuesses(): void {
    const { chains, model } = this.state;
    const { firsts, labels, choices } = this.cells.rows;
    const { biases, rates, abstentions } = this.guessing;
    const { guesses, offered } = this;
    offered.fill(1);
    for (let row = 0, first = 0; first < rates.length; row++, first += chains) {
      for (let cell = firsts[row]; cell < firsts[row + 1]; cell++) {
        const at = cell * chains;
        if (labels[cell] === model.labels) {
          for (let chain = 0; chain < chains; chain++)
            guesses[at + chain] = abstentions[first + chain];
          continue;
        }
        const isNew = cell === firsts[row] || choices[cell] !== choices[cell - 1];
        if (isNew && choices[cell] !== ALL_LABELS) this.sumOffered(choices[cell], first);
        const bias = labels[cell] * rates.length + first;
        for (let chain = 0; chain < chains; chain++)
          guesses[at + chain] = (rates[first + chain] * biases[bias + chain]) / offered[chain];
      }
    }
  }

  private sumOffered(choices: number, firstSlot: number): void {
    const { biases, rates } = this.guessing;
    const offered = this.offered.fill(0);
    for (let rest = choices, at = firstSlot; rest !== 0; rest >>>= 1, at += rates.length) {
      if ((rest & 1) === 0) continue;
      for (let chain = 0; chain < offered.length; chain++) offered[chain] += biases[at + chain];
    }
  }

  /** @returns The largest r. */
  private fillOdds(abilityOdds: Float64Array): number {
    const { chains } = this.state;
    const { firsts } = this.cells.rows;
    const { guesses, width } = this;
    const [odds, abilities] = [this.odds.values, this.abilities.values];
    let largest = 0;
    for (let row = 0; row * chains < abilityOdds.length; row++) {
      for (let cell = firsts[row]; cell < firsts[row + 1]; cell++) {
        for (let chain = 0; chain < chains; chain++) {
          const ability = abilityOdds[row * chains + chain];
          const guess = guesses[cell * chains + chain];
          const value = ability / (guess < LEAST_GUESS ? 1 : guess);
          if (value > largest) largest = value;
          for (let at = cell * width + chain; at < (cell + 1) * width; at += chains) {
            odds[at] = value;
            abilities[at] = ability;
          }
        }
      }
    }
    return largest;
  }
}
