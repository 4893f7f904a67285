/** Metropolis steps that change many units at once, with one verdict for each culture or chain. */
import { log } from '../../../math/fast-math.js';
import { drawBoxStep, type Random } from '../../../math/random.js';
import { LOGIT_BOUND } from '../../../models/beta-prior.js';
import { bestStep } from '../../../models/gcm/shift.js';
import type { Passes } from '../runtime/passes.js';
import type { StepParts } from './parts.js';
import { proposing, type Axis } from './state.js';

/** A step either way, for a target of about this precision. */
export function drawStep(random: Random, precision: number): number {
  return bestStep(precision) * drawBoxStep(random);
}

export class JointMove {
  private readonly weighed: Float64Array;
  private readonly own: Float64Array;

  constructor(private readonly parts: StepParts) {
    this.weighed = parts.rows.createTarget();
    this.own = new Float64Array(parts.rows.standing.length);
  }

  /**
   * Decides on the axes' proposals, and on any locations that have been changed in place.
   *
   * @param logRatios By lane or by chain: the priors' terms.
   * @param passes `null` if the likelihood cannot see the move.
   * @returns Like `logRatios`: 1 if the move was made.
   */
  async decide(
    axes: readonly Axis[],
    logRatios: Float64Array,
    passes: Passes | null,
  ): Promise<Uint8Array> {
    const { state, streams, rows } = this.parts;
    const { chains, ability } = state;
    const verdictOf = Int32Array.from(state.shares.keys(), (lane) => lane % logRatios.length);
    for (const axis of axes) admit(axis, verdictOf, logRatios);
    if (passes) {
      await rows.weigh(
        passes,
        proposing((axis) => axes.includes(axis)),
        this.weighed,
      );
      rows.pickOwn(this.weighed, this.own);
      this.addChanges(verdictOf, logRatios);
    }

    const moved = Uint8Array.from(logRatios, (logRatio, index) =>
      Number(log(streams.uniform(index % chains)) < logRatio),
    );
    const movedLanes = Uint8Array.from(verdictOf, (verdict) => moved[verdict]);
    for (const { lanes, current, proposed } of axes) {
      take(movedLanes, lanes, current.logits, proposed.logits);
      take(movedLanes, lanes, current.odds, proposed.odds);
    }
    if (passes) take(movedLanes, ability.lanes, rows.standing, this.own);
    return moved;
  }

  private addChanges(verdictOf: Int32Array, logRatios: Float64Array): void {
    const { lanes } = this.parts.state.ability;
    const { standing } = this.parts.rows;
    for (let slot = 0; slot < lanes.length; slot++)
      logRatios[verdictOf[lanes[slot]]] += this.own[slot] - standing[slot];
  }
}

/** Proposes adding each lane's change to the axis's free logits. */
export function proposeShift(axis: Axis, changes: Float64Array): void {
  const { group, dimension, lanes, current, proposed } = axis;
  const factors = changes.map(Math.exp);
  for (let unit = 0, slot = 0; unit < group.units; unit++) {
    const isFree = !group.isFixed(dimension, unit);
    for (let chain = 0; chain < group.chains; chain++, slot++) {
      proposed.logits[slot] = current.logits[slot] + (isFree ? changes[lanes[slot]] : 0);
      proposed.odds[slot] = current.odds[slot] * (isFree ? factors[lanes[slot]] : 1);
    }
  }
}

/** A logit beyond the bound rejects the move, and no kernel sees it. */
function admit({ lanes, proposed }: Axis, verdictOf: Int32Array, logRatios: Float64Array): void {
  const { logits, odds } = proposed;
  for (let slot = 0; slot < logits.length; slot++) {
    if (Math.abs(logits[slot]) <= LOGIT_BOUND) continue;
    logRatios[verdictOf[lanes[slot]]] = -Infinity;
    logits[slot] = 0;
    odds[slot] = 1;
  }
}

function take(
  moved: Uint8Array,
  lanes: Int32Array,
  current: Float64Array,
  proposed: Float64Array,
): void {
  for (let slot = 0; slot < lanes.length; slot++)
    if (moved[lanes[slot]] === 1) current[slot] = proposed[slot];
}
