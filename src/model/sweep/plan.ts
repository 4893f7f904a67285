/** From a posterior to its sweep. docs/internals/sampler.md describes the steps. */
import { groupBy } from '../../math/group-by.js';
import { addLogarithms, dependsOn, nodesOf, substitution, valueAt } from '../algebra.js';
import {
  areRowsDiscrete,
  drawsSeveral,
  isCountedShift,
  isOneOfSeveral,
  needsHamiltonian,
  needsLangevin,
  startsFarOff,
  sumsOutItems,
  type Block,
  type Posterior,
} from '../blocks.js';
import {
  abs,
  add,
  choose,
  equal,
  exp,
  GLOBAL,
  ITEMS,
  less,
  multiply,
  pick,
  RESPONDENTS,
  total,
  type Axis,
  type Expression,
  type Node,
  type Side,
} from '../expression.js';
import type { Discrete, Graph, Move, Parts, Quantity, Real } from '../graph.js';
import { adaptiveStep, placeGroup } from './adaptive-step.js';
import { blockStep, countAccepted, NO_PROPOSAL } from './block-step.js';
import { Builder } from './builder.js';
import { relabelStep, renamed, transferStep } from './class-steps.js';
import { conjugateStep } from './conjugate-step.js';
import { globalStep } from './global-steps.js';
import { hamiltonianStep } from './hamiltonian-step.js';
import { jointStep, jointWalk, type Likelihood } from './joint-step.js';
import { langevinStep } from './langevin-step.js';
import * as newton from './newton-steps.js';
import { paperSteps } from './paper-steps.js';
import type { Group, Output, Program } from './program.js';
import { stepGivenWaits, stepOneItem } from './ranking-steps.js';
import type { Sweep } from './ratios.js';

/** docs/internals/sampler.md defines the first, and docs/reference/paper.md the others. */
export type SamplerName = 'adaptive' | 'uniform' | 'published';

/** Roughly what a response tells about a declared move, which it hardly feels. */
const INFORMATION_PER_RESPONSE = 0.012;

/** Gives each variable its place. */
export function beginSweep(posterior: Posterior): Sweep {
  const { units, reals, discretes, response } = posterior.graph;
  const builder = new Builder(units, posterior.kinds.lines);
  const nodes = new Set<Expression>(
    nodesOf([...response, ...reals.map(({ logPrior }) => logPrior)]),
  );
  for (const { field } of [...reals, ...discretes]) builder.place('state', field);
  for (const { field } of reals)
    if (nodes.has(exp(field))) builder.cacheExponential('state', field);
  for (const chance of discretes.flatMap(({ chances }) => chances))
    builder.place('scratch', chance);
  for (const deadline of posterior.kinds.ranking?.deadlines ?? []) builder.place('state', deadline);
  const [rowLogLikelihood] = builder.fields('scratch', RESPONDENTS, 1);
  return { ...posterior, builder, rowLogLikelihood };
}

export function planSweep(posterior: Posterior, sampler: SamplerName): Program {
  const sweep = beginSweep(posterior);
  const { graph, builder, blocks } = sweep;
  const groups = new Map(
    blocks
      .filter(({ reals }) => reals.length > 0)
      .map((block) => [block, placeGroup(builder, block)]),
  );
  const globals = graph.reals.filter(({ axis }) => axis === GLOBAL);
  builder.assign(globals.map(({ field, centre }) => [field, centre]));
  builder.refreshExponentials();
  const start = builder.takeSteps();

  if (sampler === 'adaptive') {
    moveSteps(sweep, ['marginal']);
    unitSteps(sweep, groups);
    moveSteps(sweep, ['conditional', 'unchanged']);
    for (const parts of graph.shifts)
      addStep(sweep, parts.of, () => {
        shiftStep(sweep, parts);
      });
  } else {
    paperSteps(sweep, sampler === 'published');
    average(sweep, ITEMS);
    builder.when('recording', () => {
      weighRows(sweep);
    });
  }
  globalSteps(sweep);
  builder.when('tuning', () => {
    builder.assign([...oriented(graph)]);
  });
  record(sweep);

  return {
    units: graph.units,
    lines: sweep.kinds.lines,
    groups: [...groups.values()],
    otherStarts: graph.classes ? [graph.classes.membership.field] : [],
    start,
    sweep: builder.takeSteps(),
    memory: builder.memory(),
  };
}

/** Steps that sum the items' discrete variables out come before the items, which draw them again. */
function unitSteps(sweep: Sweep, groups: ReadonlyMap<Block, Group>): void {
  const { graph, builder, blocks } = sweep;
  const [{ classes }, isNarrow] = [graph, areRowsDiscrete(graph)];
  const stepsOf = (side: Side): void => {
    // The last row step gives the likelihood too, which costs least in the first block: it reads the most.
    const own = conjugateStep(sweep, side)
      ? []
      : blocks.filter((block) => block.side === side).reverse();
    let isWeighed = side !== RESPONDENTS;
    const isShared = side === RESPONDENTS ? drawsSeveral(sweep) : isNarrow && own.length > 0;
    const tabled = isShared ? newton.withTables(sweep, side) : sweep;
    for (const block of own) {
      const [group, isLastRow] = [groups.get(block), side === RESPONDENTS && block === own.at(-1)];
      builder.scope(() => {
        if (isOneOfSeveral(sweep, block)) discreteStep(tabled, block);
        else if (isNarrow && !block.discrete && !block.reals.some(({ order }) => order))
          newton.newtonBlock(tabled, block);
        else {
          const approach = (): void => {
            langevinStep(sweep, block);
          };
          if (needsLangevin(sweep, block)) approach();
          else if (startsFarOff(sweep, block)) builder.when(['tuning', 'walking'], approach);
          if (group) adaptiveStep(sweep, block, group, isLastRow);
          else blockStep(sweep, block, NO_PROPOSAL, isLastRow);
          isWeighed ||= isLastRow;
        }
      });
    }
    if (!isWeighed) weighRows(tabled);
  };

  if (needsHamiltonian(sweep)) {
    builder.when('released', () => {
      hamiltonianStep(sweep);
    });
  }
  if (classes && sumsOutItems(sweep)) {
    builder.scope(() => {
      transferStep(sweep, classes);
    });
  }
  const itemSteps = (): void => {
    stepsOf(ITEMS);
  };
  if (sweep.kinds.ranking) stepGivenWaits(sweep, sweep.kinds.ranking, itemSteps);
  else itemSteps();
  average(sweep, ITEMS);
  const felt = isNarrow ? newton.feltGlobals(sweep) : [];
  const columns = felt.length > 0 ? newton.withTables(sweep, ITEMS) : sweep;
  for (const real of felt)
    builder.scope(() => {
      newton.feltGlobalStep(columns, real);
    });
  stepsOf(RESPONDENTS);
  if (sweep.kinds.ranking) stepOneItem(sweep);
  if (classes) relabelStep(sweep, classes);
  average(sweep, RESPONDENTS);
}

/** It scans only the responses that feel the variable. */
function discreteStep(sweep: Sweep, block: Block): void {
  const discrete = block.discrete as Discrete;
  const parent = newton.ownParent(sweep, discrete);
  sweep.builder.within(sweep.kinds.linesFeeling(discrete.field), () => {
    if (parent) newton.summedParentStep(sweep, discrete, parent);
    else blockStep(sweep, block, NO_PROPOSAL);
  });
}

function weighRows({ builder, rowLogLikelihood, terms }: Sweep): void {
  builder.assign([[rowLogLikelihood, addLogarithms(terms[RESPONDENTS])]]);
}

/** The declared moves that meet the responses in some ways. */
function moveSteps(sweep: Sweep, ways: readonly Likelihood[]): void {
  for (const move of sweep.graph.moves) {
    const likelihood = likelihoodOf(sweep, move);
    if (!ways.includes(likelihood)) continue;
    addStep(sweep, move.changes, () => {
      moveStep(sweep, move, likelihood);
    });
  }
}

/** With few responses to an item, its discrete variables would hold a move back, so they are summed out if they can be. */
function likelihoodOf(sweep: Sweep, { changes, isFelt }: Move): Likelihood {
  if (!isFelt) return 'unchanged';
  const fields = sweep.graph.discretes.map(({ field }) => field);
  const readsOne = [...changes.values()].some((value) => dependsOn(value, fields));
  const isSummed = sweep.busySide === RESPONDENTS && !readsOne && sumsOutItems(sweep);
  return isSummed ? 'marginal' : 'conditional';
}

function moveStep(sweep: Sweep, move: Move, likelihood: Likelihood): void {
  const { step, changes, logJacobian, isFelt } = move;
  const felt = isFelt ? INFORMATION_PER_RESPONSE * sweep.kinds.responses : 0;
  const { drawStep, tune } = jointWalk(sweep, felt + priorPrecision(sweep, changes));
  // A dear move keeps its way until it is rejected, which goes further than a random walk (Gustafson 1998).
  const isBack = likelihood === 'marginal' && sweep.builder.fields('state', GLOBAL, 1)[0];
  const length = isBack ? multiply(choose(isBack, -1, 1), abs(drawStep())) : drawStep();
  const atStep = substitution(new Map([[step, length]]));
  const values = new Map([...changes].map(([field, value]) => [field, atStep(value)]));
  const [verdict] = jointStep(sweep, values, likelihood, { logHastings: atStep(logJacobian) });
  tune(verdict.chance);
  if (isBack) sweep.builder.assign([[isBack, equal(isBack, verdict.isAccepted)]]);
}

function shiftStep(sweep: Sweep, parts: Parts): void {
  const precision = priorPrecision(sweep, parts.of) / parts.count;
  const walks = Array.from({ length: parts.count }, () => jointWalk(sweep, precision));
  const steps = walks.map(({ drawStep }) => drawStep());
  const changes = new Map(
    [...parts.of].map(([field, part]) => [field, add(field, pick(part, steps))]),
  );
  // The responses feel a shift that leaves a unit behind.
  const isFelt = sweep.graph.reals.some(({ field, isFree }) => changes.has(field) && isFree !== 1);
  const verdicts = jointStep(sweep, changes, isFelt ? 'conditional' : 'unchanged', { parts });
  verdicts.forEach(({ chance }, part) => {
    walks[part].tune(chance);
  });
  if (isCountedShift(parts))
    countAccepted(sweep, 'shift', add(...verdicts.map(({ isAccepted }) => isAccepted)));
}

/** A step that moves a global variable waits until those are released. */
function addStep({ builder }: Sweep, moved: ReadonlyMap<Node, unknown>, build: () => void): void {
  if ([...moved.keys()].some(({ over }) => over === GLOBAL)) builder.when('released', build);
  else builder.scope(build);
}

/** Roughly what the priors of some fields together know of a step of 1 in each unit. */
function priorPrecision({ graph }: Sweep, moved: ReadonlyMap<Node, unknown>): number {
  let sum = 0;
  for (const { axis, precision } of graph.reals.filter(({ field }) => moved.has(field)))
    for (let unit = 0; unit < graph.units[axis]; unit++) sum += valueAt(precision, unit);
  return sum;
}

/**
 * They wait in the first part of warm-up, or they would adapt to units that are still far off, and be
 * slow to come back. The classes' shares do not, so that a surplus class drains from the start.
 */
function globalSteps(sweep: Sweep): void {
  const { graph, builder } = sweep;
  const moved = [
    ...graph.discretes.map((discrete) => newton.ownParent(sweep, discrete)),
    ...(areRowsDiscrete(graph) ? newton.feltGlobals(sweep) : []),
  ];
  const globals = graph.reals.filter(
    (real) => real.axis === GLOBAL && real.isFree !== 0 && !moved.includes(real),
  );
  const shares = nodesOf(graph.classes ? [graph.classes.membership.logPrior] : []);
  const simplexOf = (real: Real): unknown =>
    graph.simplexes.find(({ reals }) => reals.includes(real));
  for (const reals of groupBy(globals, (real) => simplexOf(real) ?? real.name).values()) {
    const build = (): void => {
      globalStep(sweep, reals);
    };
    if (shares.includes(reals[0].field)) builder.scope(build);
    else builder.when('released', build);
  }
}

/**
 * The coordinates at their declared signs. Warm-up gives the state these, so that all chains suit one
 * proposal. After that only draws take them, since a proposal that is not symmetric would bias the state.
 */
function oriented({ signs }: Graph): Map<Node, Expression> {
  const values = new Map<Node, Expression>();
  for (const { fields, orientation } of signs) {
    const sign = choose(less(orientation, 0), -1, 1);
    for (const field of fields) values.set(field, multiply(sign, values.get(field) ?? field));
  }
  return values;
}

/** Hands over the quantities of some axes. Each takes its place among them all. */
function output(
  { graph, builder }: Sweep,
  target: Output['target'],
  quantities: readonly Pick<Quantity, 'axis' | 'values'>[],
  axes: readonly Axis[],
): void {
  let end = 0;
  const outputs = quantities.flatMap(({ axis, values }) =>
    values.map((value) => ({
      axis,
      value,
      offset: (end += graph.units[axis]) - graph.units[axis],
    })),
  );
  const wanted = outputs.filter(({ axis }) => axes.includes(axis));
  const sources = wanted.map(({ axis }) => builder.fields('scratch', axis, 1)[0]);
  const orient = substitution(oriented(graph));
  builder.assign(wanted.map(({ value }, index) => [sources[index], orient(value)]));
  wanted.forEach(({ offset }, index) => {
    builder.add({ kind: 'output', source: sources[index], target, offset });
  });
}

function average(sweep: Sweep, side: Side): void {
  sweep.builder.when('averaging', () => {
    output(sweep, 'probabilities', sweep.graph.kept.probabilities, [side]);
  });
}

/** A draw's reals end with its deviance and its log posterior. */
function record(sweep: Sweep): void {
  const { graph, builder } = sweep;
  const logLikelihood = total(RESPONDENTS, sweep.rowLogLikelihood);
  const logPriors = [...graph.reals, ...graph.discretes].map(({ axis, reportedLogPrior }) =>
    total(axis, reportedLogPrior),
  );
  const fit = {
    axis: GLOBAL,
    values: [multiply(-2, logLikelihood), add(logLikelihood, ...logPriors)],
  } as const;
  builder.when('recording', () => {
    const { grades, kept } = graph;
    const reals = grades ? renamed(sweep, grades, kept.reals) : kept.reals;
    output(sweep, 'reals', [...reals, fit], [GLOBAL, RESPONDENTS, ITEMS]);
    output(sweep, 'categories', kept.categories, [RESPONDENTS, ITEMS]);
  });
}
