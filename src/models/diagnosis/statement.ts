/** Cognitive diagnosis: DINA, DINO, NIDA and the reduced RUM. docs/guide/diagnosis.md has the models. */
import { quoteSome } from '../../data/phrases.js';
import * as prior from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { GLOBAL, ITEMS, RESPONDENTS, type Expression } from '../../model/expression.js';
import { dot } from '../../model/functions.js';
import { roundedDown } from '../../model/quantities.js';
import type { Statement } from '../../model/statement.js';
import { InputError } from '../../platform/errors.js';
import { allPatterns, bitOf, isGate, profilesOf, sharesHaving } from './profiles.js';
import type { Design, Rule } from './profiles.js';

const { add, choose, complement, data, divide, exp, max, multiply, pick } = math;
const { bernoulli, beta, vector } = prior;

type Shapes = readonly [number, number];

export interface DiagnosisPriors {
  /** Under `rrum`, of each penalty. */
  readonly guess: Shapes;
  /** But for `rrum`, of a slip as a share of 1 − guess. That keeps a guess under 1 − slip. */
  readonly slip: Shapes;
  /** Each pattern's shape in a Dirichlet. */
  readonly share: number;
}

export interface DiagnosisSpecification extends Design {
  readonly priors: DiagnosisPriors;
  /** A simulation draws even the skills that no response shows. */
  readonly isSimulated?: boolean;
}

/** The most respondents that the prior of the shares is worth. */
const PRIOR_WEIGHT = 32;

/** Slip and guess are then both Beta(2, 8). */
export function usualPriors(name: Rule, skills: number): DiagnosisPriors {
  const share = Math.min(1, PRIOR_WEIGHT / 2 ** skills);
  return name === 'rrum'
    ? { guess: [1.5, 2], slip: [2, 8], share }
    : { guess: [2, 8], slip: [2, 6], share };
}

const BY_SKILL = { by: ['skills'] };
/** A result has a record along such an axis. */
const BY_ID = { by: ['skillLabels'] };

/** Chains start where skills help, so that none finds one under its opposite's name. */
const START = { start: 0.2 };

/** Of the trait, in standard deviations, for the trapezoid rule. */
const NODES = Array.from({ length: 13 }, (_, node) => 0.7 * (node - 6));

export function stateDiagnosis(model: Statement, specification: DiagnosisSpecification): void {
  const { name, skills, needs, priors } = specification;
  const strangers = model.responses.items.slice(needs.length);
  if (strangers.length > 0)
    throw new InputError(
      `The run's Q-matrix does not say which skills ${quoteSome(strangers)} would need. Leave them out, or fit again with a row for each.`,
    );
  for (const axis of ['skills', 'skillLabels']) model.axis(axis, skills);
  const mastery = (specification.hasTrait ? underTrait : asPatterns)(model, specification);
  model.score({ skill: divide(add(...mastery), mastery.length) });

  // Each item has a slot for each skill that it needs. Those to spare repeat its first.
  const slots = model.axis('needs', Math.max(...needs.map(({ length }) => length)));
  const inSlots = (bySkill: readonly Expression[]): Expression[] =>
    slots.map((slot) =>
      pick(
        data(
          ITEMS,
          needs.map((own) => own.at(slot) ?? own[0]),
        ),
        bySkill,
      ),
    );
  const productOf = (factors: readonly Expression[]): Expression =>
    multiply(
      ...factors.map((factor, slot) =>
        choose(
          data(
            ITEMS,
            needs.map(({ length }) => Number(slot < length)),
          ),
          factor,
          1,
        ),
      ),
    );
  const has = inSlots(mastery);
  const [guessPrior, slipPrior] = [beta(...priors.guess, START), beta(...priors.slip, START)];

  if (isGate(name)) {
    const guess = model.item('guess', guessPrior);
    const slip = multiply(complement(guess), model.item('slip', slipPrior));
    model.keepChances('slip', ITEMS, [slip]);
    const isMaster = name === 'dina' ? multiply(...has) : max(...has);
    model.response(bernoulli(choose(isMaster, complement(slip), guess)));
  } else if (name === 'nida') {
    const guesses = model.global(
      'skillGuess',
      vector(skills.length, () => guessPrior),
      BY_SKILL,
    );
    const slips = model
      .global(
        'skillSlip',
        vector(skills.length, () => slipPrior),
      )
      .map((share, skill) => multiply(complement(guesses[skill]), share));
    model.keepChances('skillSlip', GLOBAL, slips, BY_SKILL);
    const [ifHad, ifNot] = [slips.map(complement), guesses].map(inSlots);
    model.response(bernoulli(productOf(has.map((own, at) => choose(own, ifHad[at], ifNot[at])))));
    deriveByItem(model, 'slip', complement(productOf(ifHad)));
    deriveByItem(model, 'guess', productOf(ifNot));
  } else {
    const slip = model.item('slip', slipPrior);
    const penaltyPrior = (slot: number): prior.Distribution => {
      const spare = needs.flatMap(({ length }, item) => (slot < length ? [] : [[item, 0.5]]));
      return beta(...priors.guess, { ...START, own: Object.fromEntries(spare) as number[] });
    };
    const penalties = model.item('penalties', vector(slots.length, penaltyPrior), {
      by: ['needs'],
    });
    const kept = productOf(has.map((own, slot) => choose(own, 1, penalties[slot])));
    model.response(bernoulli(multiply(complement(slip), kept)));
    deriveByItem(model, 'guess', multiply(complement(slip), productOf(penalties)));
  }
}

/** Even if all items have the same, as when they need the same skills. */
function deriveByItem(model: Statement, name: string, chance: Expression): void {
  model.derive(name, roundedDown(chance), {}, ITEMS);
}

/** Patterns that no item tells apart have one share between them, so that the responses can find it. */
function asPatterns(model: Statement, specification: DiagnosisSpecification): Expression[] {
  const { skills, priors, isSimulated } = specification;
  const profiles = profilesOf(specification);
  const shapes = profiles.map(({ length }) => length * priors.share);
  const shares = model.global('share', prior.dirichlet(shapes), { by: ['profiles'] });
  if (isSimulated) {
    const weights = allPatterns(specification).map((pattern) => {
      const profile = profiles.findIndex((own) => own.includes(pattern));
      return divide(shares[profile], profiles[profile].length);
    });
    return model.respondent('mastery', prior.patterns(weights), BY_ID);
  }

  const profile = model.respondent('mastery', prior.categorical(shares, { most: Infinity }));
  const having = skills.map((_, skill) => sharesHaving(profiles, skill));
  const mastery = skills.map((_, skill) =>
    pick(
      profile,
      profiles.map(([pattern]) => bitOf(pattern, skill)),
    ),
  );
  model.keepCategories('mastery', RESPONDENTS, mastery, BY_ID);
  const chances = having.map((own) => dot(model.chancesOf(profile), own));
  model.average('mastery', RESPONDENTS, chances, BY_ID);
  model.derive(
    'prevalence',
    having.map((own) => dot(shares, own)),
    BY_SKILL,
  );
  return mastery;
}

/** The higher-order model of de la Torre & Douglas (2004), with one slope for all skills. */
function underTrait(model: Statement, { skills: { length } }: Design): Expression[] {
  const spread = model.global('abilitySd', prior.halfNormal(2));
  const ease = model.global(
    'ease',
    vector(length, () => prior.normal(0, 1.5)),
    BY_SKILL,
  );
  const ability = model.respondent('ability', prior.normal(0, spread));
  const weights = math.normalised(NODES.map((node) => Math.exp(-0.5 * node ** 2)));
  const prevalenceOf = (own: Expression): Expression => {
    const odds = NODES.map((node) => multiply(exp(own), exp(multiply(node, spread))));
    return dot(
      weights,
      odds.map((each) => divide(each, add(1, each))),
    );
  };
  model.derive('prevalence', ease.map(prevalenceOf), BY_SKILL);
  const masteryPrior = vector(length, (skill) => prior.logistic(ability, ease[skill]));
  return model.respondent('mastery', masteryPrior, BY_ID);
}
