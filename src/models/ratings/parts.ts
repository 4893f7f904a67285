/** What `ltrm`, `crm` and `ranking` share: each respondent sees their culture's truth, with noise. */
import { isSparse } from '../../model/blocks.js';
import { logNormal, normal, type NormalOptions } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { GLOBAL, ITEMS, RESPONDENTS, type Expression } from '../../model/expression.js';
import { likeliestClasses } from '../../model/start.js';
import type { Pair, Statement } from '../../model/statement.js';
import { correlationOf, covariateShift } from '../covariates.js';
import { Cultures } from '../cultures.js';
import { LEARNED_SPREAD, POPULATIONS, SPREADS } from './specification.js';
import type { RatingSpecification as Specification } from './specification.js';

const { add, data, divide, equal, exp, multiply, subtract } = math;

/** Truths that lie further apart than this, on the standard scale, count as different. */
const DIFFERENT = 0.5;

/** A truth starts this near its guess, so that the first sweep keeps the cultures apart. */
const START_SPREAD = 0.2;

/** Of the log scale of someone whose responses hardly vary. Under the usual prior, they would shrink every truth. */
const FLAT_SPREAD = 3;

/** What is known of an item's truth: its value on the standard scale, or some evidence. */
export type Knowledge = { readonly value: Expression } & Pick<NormalOptions, 'isFree' | 'evidence'>;

/** Cultures whose truths can move together, and the populations that are theirs alone. */
interface Part {
  readonly truths: readonly Expression[];
  readonly isMember: Expression;
  readonly populations: readonly number[];
}

/** The respondents, and each culture's truths. */
export class Panel {
  readonly cultures: Cultures;
  /** Minus the logarithm of the noise's standard deviation. */
  readonly ability: Expression;
  /** The same, less what the population expects. */
  readonly surplus: Expression;
  readonly abilitySpread: Expression;
  private readonly locations: Expression[];

  constructor(
    private readonly model: Statement,
    private readonly spec: Specification,
  ) {
    const { groups, covariates, respondents, count } = model.responses;
    this.cultures = new Cultures(
      model,
      spec.cultures,
      spec.cultures > 1 && !groups ? (spec.pivot ?? []) : null,
    );
    this.locations = this.population('abilityLocation', normal);
    const location = groups ? this.cultures.pick((at) => this.locations[at]) : this.locations[0];
    const mean = add(location, covariateShift(model));
    // An effect's interval rests on the spread that it leaves.
    const isLearned = spec.hierarchical || covariates !== undefined;
    this.abilitySpread = this.spread('ability', isLearned);
    const isPinned = !isLearned && !isSparse(count, respondents.length);
    this.ability = model.respondent('ability', normal(mean, this.abilitySpread, { isPinned }));
    this.surplus = subtract(this.ability, mean);
  }

  /**
   * One for each known group, or else one for all. With their own, inferred cultures would gather those
   * who are only alike in ability, bias or scale.
   */
  population(name: keyof typeof POPULATIONS, family: typeof normal): Expression[] {
    const { groups } = this.model.responses;
    const [location, scale] = POPULATIONS[name];
    return (groups?.names ?? ['']).map(() =>
      this.model.global(name, family(location, scale), { by: groups && this.cultures.by }),
    );
  }

  /** That of a population, which `hierarchical` learns. */
  spread(name: keyof typeof SPREADS, isLearned = this.spec.hierarchical): Expression {
    if (!isLearned) return SPREADS[name];
    const prior = logNormal(Math.log(SPREADS[name] / 2), LEARNED_SPREAD);
    return this.model.global(`${name}Scale`, prior);
  }

  declareTruth(culture: number, mean: Expression, sd: Expression, known: Knowledge): Expression {
    const { count, items } = this.model.responses;
    const { value, isFree = 1, evidence } = known;
    const start = this.spec.starts?.[culture];
    const prior = normal(math.choose(isFree, mean, value), sd, {
      ...{ isFree, evidence, isPinned: !isSparse(count, items.length) },
      ...(start && { start: data(ITEMS, start), spread: START_SPREAD }),
    });
    return this.model.item('truth', prior, { by: this.cultures.by });
  }

  /** Each culture, and all together if they come from one population. */
  parts(truths: readonly Expression[]): Part[] {
    const { cultures, locations } = this;
    const isShared = locations.length < truths.length;
    const each = truths.map((truth, at): Part => ({
      truths: [truth],
      isMember: equal(cultures.own, at),
      populations: isShared ? [] : [at],
    }));
    return isShared ? [...each, { truths, isMember: 1, populations: [0] }] : each;
  }

  /** Declares that a part's truths can grow by a step, as its members' abilities fall by it. */
  stretch(
    { truths, isMember, populations }: Part,
    rest: (step: Expression) => Pair[] = () => [],
  ): void {
    const { ability, locations, model } = this;
    model.invariance((step) => [
      ...truths.map((truth): Pair => [truth, multiply(truth, exp(step))]),
      [ability, subtract(ability, multiply(step, isMember))],
      ...populations.map((at): Pair => [locations[at], subtract(locations[at], step)]),
      ...rest(step),
    ]);
  }

  /** Declares that abilities and difficulties can rise together. */
  shift(difficulties: readonly Expression[]): void {
    const { ability, locations, cultures, model } = this;
    const { length } = difficulties;
    const inParts = (all: readonly Expression[]): Pair[] => all.map((each, at) => [each, at]);
    const own = locations.length === length ? locations : [];
    model.shift([[ability, cultures.own], ...inParts(difficulties), ...inParts(own)], length);
    if (own.length > 0) return;
    const all = [ability, ...difficulties, ...locations];
    model.invariance((step) => all.map((each) => [each, add(each, step)]));
  }

  /** Lets a respondent's proposals follow the items, in the culture where the respondent is likeliest. */
  follow(variable: Expression, centreIn: (culture: number) => Expression): void {
    const { model, spec, cultures } = this;
    const { respondents, count, groups } = model.responses;
    const homes = groups?.ofRespondent ?? likeliestClasses(spec.pivot ?? [], respondents.length);
    if (!isSparse(count, respondents.length))
      model.frame(variable, math.pick(data(RESPONDENTS, homes), cultures.indices.map(centreIn)));
  }

  meanOf(values: Expression): Expression {
    return divide(math.total(ITEMS, values), this.model.responses.items.length);
  }

  /** The logarithm of the truths' standard deviation, which is kept off 0. */
  logSpreadOf(truth: Expression): Expression {
    return multiply(
      0.5,
      math.log(add(this.meanOf(math.square(subtract(truth, this.meanOf(truth)))), 0.01)),
    );
  }

  /** Keeps what sets the cultures apart. */
  compare(truths: readonly Expression[], difficulties: readonly Expression[] = []): void {
    const { model, cultures, ability } = this;
    const means = cultures.means((at) => subtract(ability, this.meanOf(difficulties.at(at) ?? 0)));
    cultures.keepShares();
    cultures.keepMemberships();
    model.keep('meanAbility', GLOBAL, means, { by: cultures.by });
    const range = add(math.max(...truths), math.max(...truths.map(math.negate)));
    if (truths.length > 1) model.average('keysDiffer', ITEMS, [math.less(DIFFERENT, range)]);
  }
}

/** Where a respondent places an item, on the standard scale: scale × (truth + noise) + bias. */
export interface Appraisal {
  readonly mean: Expression;
  /** The logarithm of 1 over its standard deviation is the first less the second. */
  readonly acuity: Expression;
  readonly difficulty: Expression;
}

/**
 * @param inUnits From the standard scale to the responses' own.
 * @returns Each culture's truth and appraisal.
 */
export function declareAppraisals(
  model: Statement,
  spec: Specification,
  known: Knowledge,
  inUnits: (truth: Expression) => Expression,
): { cultures: Cultures; truths: Expression[]; appraisals: Appraisal[] } {
  const panel = new Panel(model, spec);
  const { cultures, ability } = panel;
  const { by, indices } = cultures;
  const slope = spec.hierarchical ? model.global('biasSlope', normal(...POPULATIONS.biasSlope)) : 0;
  const biasSpread = panel.spread('bias');
  const bias = model.respondent('bias', normal(multiply(slope, panel.surplus), biasSpread));
  const flat = new Set(spec.flat);
  const isFlat = data(
    RESPONDENTS,
    model.responses.respondents.map((_, at) => Number(flat.has(at))),
  );
  const scale = model.respondent(
    'scale',
    logNormal(0, math.choose(isFlat, FLAT_SPREAD, panel.spread('scale'))),
  );
  const logScale = model.coordinate(scale);

  const difficultySpread = panel.spread('difficulty');
  const [means, sds] = [
    panel.population('truthMean', normal),
    panel.population('truthSd', logNormal),
  ];
  const truths = indices.map((at) =>
    panel.declareTruth(at, means[at % means.length], sds[at % sds.length], known),
  );
  const difficulties = indices.map(() =>
    model.item('difficulty', normal(0, difficultySpread), { by }),
  );

  for (const part of panel.parts(truths)) {
    const { isMember, populations } = part;
    const [ownMeans, logSds] = [means, sds.map((sd) => model.coordinate(sd))].map((all) =>
      populations.map((at) => all[at]),
    );
    model.invariance((step) => [
      ...[...part.truths, ...ownMeans].map((each): Pair => [each, add(each, step)]),
      [bias, subtract(bias, multiply(isMember, step, scale))],
    ]);
    panel.stretch(part, (step) => [
      ...ownMeans.map((mean): Pair => [mean, multiply(mean, exp(step))]),
      ...logSds.map((logSd): Pair => [logSd, add(logSd, step)]),
      [logScale, subtract(logScale, multiply(isMember, step))],
    ]);
  }
  panel.shift(difficulties);
  const spreads = truths.map((truth) => panel.logSpreadOf(truth));
  panel.follow(ability, (at) => subtract(panel.meanOf(difficulties[at]), spreads[at]));
  panel.follow(bias, (at) => multiply(subtract(isFlat, 1), panel.meanOf(truths[at])));
  panel.follow(scale, (at) => math.negate(spreads[at]));
  if (!isSparse(model.responses.count, model.responses.items.length))
    for (const at of indices) {
      const meanOf = (value: Expression): Expression => cultures.meanIn(at, value);
      model.frame(
        truths[at],
        divide(math.negate(meanOf(bias)), meanOf(scale)),
        divide(1, meanOf(scale)),
      );
      model.frame(difficulties[at], meanOf(subtract(ability, logScale)));
    }
  cultures.exchange((at) => [truths[at], difficulties[at]], ability);

  model.keep('truth', ITEMS, truths.map(inUnits), { by });
  model.keep('ability', RESPONDENTS, [ability]);
  model.keep('bias', RESPONDENTS, [multiply(bias, spec.unit)]);
  panel.compare(truths, difficulties);
  model.derive('abilityBiasCorrelation', correlationOf(slope, panel.abilitySpread, biasSpread));

  const appraisals = truths.map((truth, at) => ({
    mean: add(multiply(scale, truth), bias),
    acuity: subtract(ability, logScale),
    difficulty: difficulties[at],
  }));
  return { cultures, truths, appraisals };
}

/** Written so that a kept value gives the standard one back. */
export function linear(
  { centre, unit }: Pick<Specification, 'centre' | 'unit'>,
  standard: Expression,
): Expression {
  return add(multiply(standard, unit), centre);
}

/** Data: what `--known` says of each item, as `of` takes it, or else `otherwise`. */
export function ofKnown(
  { responses }: Statement,
  { constraints }: Specification,
  of: (known: number) => number,
  otherwise: number,
): Expression {
  const values = responses.items.map((_, item) => constraints?.known[item]);
  return data(
    ITEMS,
    values.map((known) => (known === undefined ? otherwise : of(known))),
  );
}
