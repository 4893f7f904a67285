/** Chooses among the starts' endings, and counts the distinct ones, in whatever order they come. */
import type { Responses } from '../../data/responses.js';
import { countMajorities, isSuspect } from '../../models/constant-key.js';
import type { Search } from '../estimator.js';
import { countKeyDifferences } from '../figures.js';
import type { Ending } from './climber.js';

/** Two endings are one optimum if their objectives differ by less than this, plus a share ... */
const SAME_OBJECTIVE = 1e-3;
const SAME_OBJECTIVE_SHARE = 1e-7;
/** ... and no item's probability of Yes differs by more than this. */
const SAME_PROBABILITY = 0.1;

/** An ending without its parameters, which are kept only for the best. */
interface Mark {
  readonly start: number;
  readonly objective: number;
  readonly isConstant: boolean;
  readonly key: Float32Array;
}

export class Optima {
  unconverged = 0;
  private readonly marks: Mark[] = [];
  private leader: { mark: Mark; ending: Ending } | null = null;
  private readonly majorities: readonly number[];

  constructor(data: Responses) {
    this.majorities = countMajorities(data);
  }

  get count(): number {
    return this.marks.length;
  }

  get best(): Ending {
    if (this.leader === null) throw new Error('No start has ended.');
    return this.leader.ending;
  }

  /** Whether every start ended on a near-constant key. */
  get ranAway(): boolean {
    return this.marks.every(({ isConstant }) => isConstant);
  }

  add(ending: Ending): void {
    const { start, objective, probabilityYes } = ending;
    if (!Number.isFinite(objective)) throw new Error(`Start ${start + 1} ended at ${objective}.`);
    const yesKeys = probabilityYes.reduce((sum, probability) => sum + probability, 0);
    const items = probabilityYes.length;
    const isConstant = isSuspect([items - yesKeys, yesKeys], this.majorities, items);
    const mark = { start, objective, isConstant, key: new Float32Array(probabilityYes) };
    this.marks.push(mark);
    if (!ending.converged) this.unconverged++;
    if (this.leader === null || byMerit(mark, this.leader.mark) < 0) this.leader = { mark, ending };
  }

  /** The starts that ended higher than the best, but on a near-constant key. */
  passedOver(): number {
    return this.marks.filter(({ objective }) => objective > this.best.objective).length;
  }

  /** The best first. */
  distinct(): Search['optima'] {
    const ranked = this.marks.toSorted(byMerit);
    const groups: { first: Mark; starts: number }[] = [];
    for (const mark of ranked) {
      const group = groups.find(({ first }) => isSame(first, mark));
      if (group) group.starts++;
      else groups.push({ first: mark, starts: 1 });
    }
    const bestKey = ranked[0].key;
    return groups.map(({ first: { objective, key }, starts }) => ({
      starts,
      objective,
      keyDifferences: countKeyDifferences(key, bestKey),
    }));
  }
}

/** A near-constant key on mixed responses is never preferred for its higher objective. */
function byMerit(first: Mark, second: Mark): number {
  return (
    Number(first.isConstant) - Number(second.isConstant) ||
    second.objective - first.objective ||
    first.start - second.start
  );
}

function isSame(first: Mark, second: Mark): boolean {
  const allowed = SAME_OBJECTIVE + SAME_OBJECTIVE_SHARE * Math.abs(first.objective);
  return (
    Math.abs(first.objective - second.objective) <= allowed &&
    first.key.every((yes, item) => Math.abs(yes - second.key[item]) <= SAME_PROBABILITY)
  );
}
