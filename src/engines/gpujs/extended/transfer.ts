/**
 * Proposes moving one respondent to another culture, with the keys summed out. Given the keys, the
 * last members of a small culture would seldom leave it, since its key copies their mistakes; and
 * nobody would join an empty one, whose key is noise.
 */
import { log } from '../../../math/fast-math.js';
import { drawCategory } from '../../../math/random.js';
import { isFixed, LOGIT_BOUND, logitLogDensity } from '../../../models/beta-prior.js';
import type { Passes } from '../runtime/passes.js';
import type { KeyEvidence } from './columns.js';
import type { StepParts } from './parts.js';
import { countByLane, CURRENT, followMemberships } from './state.js';

/** In logits: from knowing next to nothing to knowing most things. */
const LONGEST_LEAP = 6;

interface Candidate {
  readonly slot: number;
  readonly from: number;
  /** The ability before the move. */
  readonly logit: number;
  readonly odds: number;
  /** But for the likelihood. */
  readonly logRatio: number;
}

export class Transfer {
  private readonly evidence: KeyEvidence;
  private readonly choices: Uint8Array;

  constructor(private readonly parts: StepParts) {
    this.evidence = parts.columns.createEvidence();
    this.choices = new Uint8Array(parts.state.keys.length);
  }

  /** Follows `Columns.findChances`, with its `evidence`, and brings its `chances` up to date. */
  async attempt(
    passes: Passes,
    evidence: readonly KeyEvidence[],
    chances: Float64Array,
  ): Promise<void> {
    const { state, streams, columns } = this.parts;
    const sizes = countByLane(state.ability);
    const candidates = Array.from({ length: state.chains }, (_, chain) =>
      this.propose(chain, sizes),
    );
    columns.prepare();
    await columns.weigh(passes, CURRENT, this.evidence);

    const changes = this.sumChanges(evidence);
    const moved = candidates.map((candidate, chain) => {
      if (candidate === null) return false;
      if (log(streams.uniform(chain)) < candidate.logRatio + changes[chain]) return true;
      state.memberships[candidate.slot] = candidate.from;
      state.ability.current.logits[candidate.slot] = candidate.logit;
      state.ability.current.odds[candidate.slot] = candidate.odds;
      return false;
    });
    if (!moved.includes(true)) return;
    followMemberships(state);
    const { choices } = this;
    for (let slot = 0; slot < choices.length; slot++)
      choices[slot] = moved[slot % state.chains] ? evidence.length : state.items.moved[slot];
    columns.findChances([...evidence, this.evidence], choices, chances);
  }

  /** Moves any member of any culture, to another by its share; `null` if the first is empty. */
  private propose(chain: number, sizes: Float64Array): Candidate | null {
    const { chains, model, memberships, shares, ability } = this.parts.state;
    const { cultures } = model.specification;
    const random = this.parts.streams.of(chain);
    const sizeOf = (culture: number): number => sizes[culture * chains + chain];
    const sharesBesides = (left: number): number[] =>
      Array.from({ length: cultures }, (_, culture) =>
        culture === left ? 0 : shares[culture * chains + chain],
      );
    const shareBesides = (left: number): number =>
      sharesBesides(left).reduce((sum, share) => sum + share);

    const from = Math.floor(random() * cultures);
    if (sizeOf(from) === 0) return null;
    let slot = chain - chains;
    for (let rest = Math.ceil(random() * sizeOf(from)); rest > 0;)
      rest -= Number(memberships[(slot += chains)] === from);
    const to = drawCategory(random, sharesBesides(from));
    memberships[slot] = to;
    // The two cultures' own shares cancel between the prior and the proposal.
    const ratio = (sizeOf(from) * shareBesides(from)) / ((sizeOf(to) + 1) * shareBesides(to));
    const [logit, odds] = [ability.current.logits[slot], ability.current.odds[slot]];
    const leaps = (sizeOf(from) === 1 || sizeOf(to) === 0) && random() < 0.5;
    const logPriorRatio = leaps ? this.leap(slot, LONGEST_LEAP * (2 * random() - 1)) : 0;
    return { slot, from, logit, odds, logRatio: log(ratio) + logPriorRatio };
  }

  /**
   * Changes a logit ability, for someone who is alone before the move or after it. One who only
   * guesses in a large culture may as well know everything in their own.
   *
   * @returns The change in its log prior.
   */
  private leap(slot: number, change: number): number {
    const { chains, model, ability, populations } = this.parts.state;
    const prior = ability.priors[Math.floor(slot / chains)];
    const from = ability.current.logits[slot];
    const to = from + change;
    if (isFixed(prior) || Math.abs(to) > LOGIT_BOUND) return -Infinity;
    ability.current.logits[slot] = to;
    ability.current.odds[slot] = Math.exp(to);
    return model.specification.hierarchical
      ? (from * from - to * to) / (2 * populations.ability.scales[slot % chains] ** 2)
      : logitLogDensity(prior, to) - logitLogDensity(prior, from);
  }

  /** For each chain, in the log-likelihood. */
  private sumChanges(evidence: readonly KeyEvidence[]): Float64Array {
    const { chains, slots, moved } = this.parts.state.items;
    const { logLikelihoods } = this.evidence;
    const changes = new Float64Array(chains);
    for (let first = 0; first < slots; first += chains) {
      for (let chain = 0, slot = first; chain < chains; chain++, slot++)
        changes[chain] += logLikelihoods[slot] - evidence[moved[slot]].logLikelihoods[slot];
    }
    return changes;
  }
}
