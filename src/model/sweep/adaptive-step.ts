/** The tuned proposals of docs/internals/sampler.md, and the moments from which warm-up fits them. */
import { given, substitution } from '../algebra.js';
import { hasPopulation, informationOf, precisionOf, type Block } from '../blocks.js';
import {
  add,
  choose,
  divide,
  equal,
  exp,
  less,
  log,
  max,
  multiply,
  otherSide,
  pick,
  sqrt,
  subtract,
  total,
  uniform,
  type Expression,
  type Node,
} from '../expression.js';
import { dot } from '../functions.js';
import { IMPOSSIBLE, type Frame, type Real } from '../graph.js';
import { blockStep } from './block-step.js';
import type { Builder } from './builder.js';
import type { Assignment, Group } from './program.js';
import { drawNoise, givenNoise, turnNoise } from './random.js';
import { isInside, meanOver, type Sweep } from './ratios.js';

/** Of the jumps of a unit that has a `roughPrior`. */
const PRIOR_SHARE = 0.25;

export function placeGroup(builder: Builder, { side, reals }: Block): Group {
  const { length } = reals;
  const triangle = (length * (length + 1)) / 2;
  return {
    coordinates: reals.map(({ field }) => field),
    proposals: {
      location: builder.fields('proposals', side, length),
      spread: builder.fields('proposals', side, triangle),
      step: builder.fields('proposals', side, triangle),
    },
    moments: {
      sums: builder.fields('moments', side, length),
      products: builder.fields('moments', side, triangle),
    },
  };
}

/** Of a lower triangle by rows. */
function rowOf(matrix: readonly Node[], row: number): Node[] {
  const first = (row * (row + 1)) / 2;
  return matrix.slice(first, first + row + 1);
}

export function adaptiveStep(
  sweep: Sweep,
  block: Block,
  group: Group,
  setsLikelihood: boolean,
): void {
  const { builder } = sweep;
  const { side, reals } = block;
  const pulls = builder.stage(
    reals.map((real) => (sweep.graph.frames.has(real.field) ? 0 : pullOn(sweep, block, real))),
  );
  const frames = reals.map((real, row): Frame => {
    const [location, { frames: declared }] = [group.proposals.location[row], sweep.graph];
    const own = declared.get(real.field) ?? sweep.kinds.ranking?.frameOf(real.field);
    if (!own) return frameOf(sweep, block, real, pulls[row], location);
    const [centre, stretch] = builder.stage([own.centre, own.stretch]);
    return { centre: add(centre, multiply(stretch, location)), stretch };
  });

  const values = reals.map(({ field }) => builder.twin(field));
  const [threshold] = builder.fields('scratch', side, 1);
  const propose = ({ candidates, forth, back }: Candidates): void => {
    const isAdmitted = multiply(
      max(...reals.map(({ isFree }) => isFree)),
      ...reals.map((real, row) => choose(real.isFree, isInside(real, candidates[row]), 1)),
    );
    builder.assign([
      // No kernel sees a value beyond the bound.
      ...reals.map(({ field, isFree }, row): Assignment => [
        values[row],
        choose(multiply(isAdmitted, isFree), candidates[row], field),
      ]),
      [
        threshold,
        choose(isAdmitted, log(divide(multiply(uniform(side), forth), back)), -IMPOSSIBLE),
      ],
    ]);
  };
  builder.when('walking', () => {
    propose(randomWalk(block, group, frames));
  });
  builder.when('jumping', () => {
    propose(orFromPriors(block, jump(block, group, frames)));
  });

  blockStep(sweep, block, { values, threshold }, setsLikelihood);
  builder.when('tuning', () => {
    builder.assign(gatherMoments(block, group, frames));
  });
}

interface Candidates {
  readonly candidates: readonly Expression[];
  /** In the ratio of the proposal's densities: of the way there, and of the way back. */
  readonly forth: Expression;
  readonly back: Expression;
}

function randomWalk({ side, reals }: Block, { proposals }: Group, frames: Frame[]): Candidates {
  const noises = reals.map(({ isFree }) => multiply(isFree, drawNoise(side).noise));
  const candidates = inTurn(reals, frames, (row, centre) => {
    const { centre: before, stretch } = frames[row];
    const carried = centre === before ? 0 : subtract(centre, before);
    return add(
      reals[row].field,
      carried,
      multiply(stretch, dot(rowOf(proposals.step, row), noises)),
    );
  });
  return { candidates, forth: 1, back: 1 };
}

/** A centre may follow the rows before it, as a regression does. That is a shear, which keeps volume. */
function inTurn(
  reals: readonly Real[],
  frames: readonly Frame[],
  candidateAt: (row: number, centre: Expression) => Expression,
): Expression[] {
  const moved = new Map<Node, Expression>();
  return reals.map(({ field, isFree }, row) => {
    const candidate = candidateAt(row, substitution(new Map(moved))(frames[row].centre));
    moved.set(field, choose(isFree, candidate, field));
    return candidate;
  });
}

function jump({ side, reals }: Block, { proposals }: Group, frames: Frame[]): Candidates {
  // The noise that was drawn, and that which would give the current values. A fixed row has none.
  const [noises, residuals]: Expression[][] = [[], []];
  let [forth, back]: Expression[] = [1, 1];
  const candidates = inTurn(reals, frames, (row, newCentre) => {
    const [{ field, isFree }, { centre, stretch }] = [reals[row], frames[row]];
    const spread = rowOf(proposals.spread, row);
    const explained = dot(spread.slice(0, row), residuals);
    const deviation = divide(subtract(field, centre), stretch);
    const residual = divide(subtract(deviation, explained), spread[row]);
    const here = givenNoise(choose(isFree, residual, 0));
    const there = turnNoise(side, here);
    noises.push(choose(isFree, there.noise, 0));
    residuals.push(here.noise);
    forth = multiply(forth, choose(isFree, multiply(there.above, here.below), 1));
    back = multiply(back, choose(isFree, multiply(there.below, here.above), 1));
    return add(newCentre, multiply(stretch, dot(spread, noises)));
  });
  return { candidates, forth, back };
}

/** A tuned proposal covers one of a unit's modes. So now and then a unit proposes from its prior instead. */
function orFromPriors({ side, reals }: Block, tuned: Candidates): Candidates {
  const priors = reals.flatMap(({ roughPrior }) => roughPrior ?? []);
  if (priors.length < reals.length) return tuned;
  const drawn = priors.map(({ draw }) => draw());
  const there = substitution(new Map(reals.map(({ field }, row) => [field, drawn[row]])));
  const gains = priors.map(({ logDensity }) => subtract(there(logDensity), logDensity));
  const isTaken = less(uniform(side), PRIOR_SHARE);
  return {
    candidates: tuned.candidates.map((candidate, row) => choose(isTaken, drawn[row], candidate)),
    forth: choose(isTaken, exp(add(...gains)), tuned.forth),
    back: choose(isTaken, 1, tuned.back),
  };
}

function gatherMoments({ reals }: Block, { moments }: Group, frames: Frame[]): Assignment[] {
  const deviations = reals.map(({ field, isFree }, row) =>
    choose(isFree, divide(subtract(field, frames[row].centre), frames[row].stretch), 0),
  );
  return deviations.flatMap((deviation, row): Assignment[] => [
    [moments.sums[row], add(moments.sums[row], deviation)],
    ...rowOf(moments.products, row).map((product, column): Assignment => [
      product,
      add(product, multiply(deviation, deviations[column])),
    ]),
  ]);
}

/** How far the declared shifts carry a coordinate with the other side: by that side's mean. */
function pullOn({ graph }: Sweep, { side }: Block, { field }: Real): Expression {
  const other = otherSide(side);
  return add(
    ...graph.shifts.flatMap(({ count, of }) => {
      const others = [...of].filter(([each]) => each.over === other);
      const means = Array.from({ length: count }, (_, part) => {
        const areIn = others.map(([, own]) => equal(own, part));
        return divide(
          total(
            other,
            dot(
              areIn,
              others.map(([each]) => each),
            ),
          ),
          max(total(other, add(...areIn)), 1),
        );
      });
      return of.has(field) ? [pick(of.get(field) ?? 0, means)] : [];
    }),
  );
}

/**
 * Were a coordinate's likelihood normal with precision I about m, and its prior with precision P about
 * μ, its posterior would have the mean (I·m + P·μ) / (I + P) and the variance 1 / (I + P). Here m moves
 * by the pull, and in a population P and μ move too. All are held by the step, so it stays valid.
 */
function frameOf(
  sweep: Sweep,
  { reals, discrete }: Block,
  real: Real,
  pull: Expression,
  location: Node,
): Frame {
  const information = informationOf(sweep, real);
  const precision = precisionOf(real);
  const variance = divide(1, add(information, precision));
  const level = add(
    multiply(information, variance, pull),
    multiply(real.normal?.location ?? 0, precision, variance),
  );
  // The block's own variables are not held, so the proposal takes those from `first` on at their priors' centres.
  const held = (value: Expression, first = 0): Expression => {
    const centred = substitution(
      new Map(reals.slice(first).map(({ field, centre }) => [field, centre])),
    );
    if (discrete === null) return centred(value);
    const { field, chances, logPrior } = discrete;
    const weights = chances.map((_, each) => exp(given(field, each)(logPrior)));
    return centred(meanOver(field, weights, value));
  };
  if (!hasPopulation(real)) return { centre: add(held(level), location), stretch: 1 };
  return {
    centre: held(add(level, multiply(sqrt(information), variance, location)), reals.indexOf(real)),
    stretch: held(sqrt(variance)),
  };
}
