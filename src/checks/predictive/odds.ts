import { sigmoid } from '../../math/special.js';
import type { DrawBlock } from '../../models/draws.js';
import { stateAt, type DrawIndex, type StateLayout } from '../subsample.js';

/** The draws that are checked, and their random streams. It is plain data, so it can go to a thread. */
export interface Subsample {
  readonly blocks: readonly DrawBlock[];
  readonly layout: StateLayout;
  readonly picks: readonly DrawIndex[];
  readonly keys: Int32Array;
}

/** One draw, in the form P(x | key) = (ability·[x = key] + difficulty·guess[x]) / (ability + difficulty). */
export class Odds {
  readonly ability: Float64Array;
  readonly difficulty: Float64Array;
  /** By label. */
  readonly guess: readonly Float64Array[];
  readonly key: Uint8Array;

  constructor(respondents: number, items: number) {
    this.ability = new Float64Array(respondents);
    this.difficulty = new Float64Array(items);
    this.guess = [new Float64Array(respondents), new Float64Array(respondents)];
    this.key = new Uint8Array(items);
  }

  load({ blocks, layout, picks }: Subsample, draw: number): void {
    const state = stateAt(blocks, layout, picks[draw]);
    const [no, yes] = this.guess;
    for (let respondent = 0; respondent < this.ability.length; respondent++) {
      this.ability[respondent] = Math.exp(state.ability[respondent]);
      yes[respondent] = sigmoid(state.bias[respondent]);
      no[respondent] = 1 - yes[respondent];
    }
    for (let item = 0; item < this.key.length; item++)
      this.difficulty[item] = Math.exp(state.difficulty[item]);
    this.key.set(state.key);
  }
}
