/** Cultures, multiple choice, hierarchical priors and "don't know". docs/internals/extensions.md has the model. */
import { offers, YES } from '../../data/responses.js';
import { beta, categorical, dirichlet, halfNormal, normal } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { GLOBAL, ITEMS, RESPONDENTS, type Expression } from '../../model/expression.js';
import { linkedLabels, logWeightsOf, splitLabels } from '../../model/splits.js';
import type { Pair, Statement } from '../../model/statement.js';
import { correlationOf, covariateShift } from '../covariates.js';
import { Cultures } from '../cultures.js';
import {
  answerChance,
  declareBaseRate,
  declareTilt,
  keyConstraints,
  knowingChance,
  ownPrior,
} from '../gcm/parts.js';
import { isWorthShifting } from '../gcm/shift.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import type { Pivot } from '../pivot.js';
import { LOCATION_PRIOR_SD, SCALE_PRIOR_SD, SLOPE_PRIOR_SD } from './population.js';
import type { ExtendedSpecification as Specification } from './specification.js';

const { add, bothChances, divide, exp, multiply, pick, sigmoid, total } = math;

/** Among many labels, no bias counts for less. That keeps every factor inside float32. */
const LEAST_BIAS = Math.exp(-25);

/** @param pivot `null` unless cultures are latent. */
export function stateExtended(model: Statement, spec: Specification, pivot: Pivot | null): void {
  const { responses } = model;
  const { hierarchical, priors } = spec;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[spec.name];
  const [labels, linked] = [[...responses.labels.keys()], linkedLabels(responses)];
  const [prior, even] = [ownPrior(spec), (shape: number) => labels.map(() => shape)];
  const location = (name: string): Expression =>
    model.global(`${name}Location`, normal(0, LOCATION_PRIOR_SD));
  /** Under a hierarchical prior, a variable's logits for each of some locations. */
  const logits = (
    side: 'respondent' | 'item',
    name: string,
    centres: Expression[],
  ): Expression[] => {
    const scale = model.global(`${name}Scale`, halfNormal(SCALE_PRIOR_SD));
    return centres.map((centre) => model[side](name, normal(centre, scale)));
  };

  const society = new Cultures(model, spec.cultures, pivot);
  const { indices: cultures, own: culture, by: byCulture } = society;
  const locations = cultures.map(() => (hierarchical ? location('ability') : 0));
  const expected = add(pick(culture, locations), covariateShift(model));
  const ability = hierarchical
    ? sigmoid(logits('respondent', 'ability', [expected])[0])
    : model.respondent('ability', prior('ability'));

  let guessRate: Expression = 1;
  if (responses.dontKnow !== undefined && hierarchical)
    guessRate = sigmoid(logits('respondent', 'guessRate', [location('guessRate')])[0]);
  else if (responses.dontKnow !== undefined) guessRate = model.respondent('guessRate', beta(1, 1));

  let bias: Expression[] = even(1 / labels.length);
  const isCorrelated = spec.isCorrelated && hierarchical && freeBias && labels.length === 2;
  const slope = isCorrelated ? model.global('biasSlope', normal(0, SLOPE_PRIOR_SD)) : 0;
  if (freeBias && hierarchical) {
    const lean = multiply(slope, math.subtract(model.coordinate(ability), expected));
    const contrasts = logits(
      'respondent',
      'bias',
      splitLabels(linked).map(() => add(location('bias'), lean)),
    );
    const weights = logWeightsOf(linked, contrasts).map(exp);
    bias = labels.length > 2 ? math.normalised(weights) : bothChances(sigmoid(contrasts[0]));
  } else if (freeBias && labels.length > 2)
    bias = model.respondent('bias', dirichlet(spec.biasShapes ?? even(priors.bias.alpha), linked));
  else if (freeBias) bias = bothChances(model.respondent('bias', prior('bias')));

  const difficulties =
    freeDifficulty && hierarchical && !spec.keepsDifficultyPrior
      ? logits(
          'item',
          'difficulty',
          cultures.map(() => 0),
        ).map(sigmoid)
      : cultures.map(() => (freeDifficulty ? model.item('difficulty', prior('difficulty')) : 0.5));
  const baseRate =
    labels.length > 2
      ? model.global('baseRate', dirichlet(even(priors.baseRate.alpha), linked))
      : bothChances(declareBaseRate(model, spec));
  const offered = labels.map((label) =>
    math.data(
      ITEMS,
      responses.choices?.map((_, item) => Number(offers(responses, item, label))) ?? [1],
    ),
  );
  const items = difficulties.map((difficulty, index) => {
    const constraints = keyConstraints(spec, labels.length, index > 0);
    return {
      difficulty,
      key: model.item('key', categorical(baseRate, { offered, ...constraints })),
    };
  });

  const weights = bias.map((chance) => (labels.length > 2 ? math.max(chance, LEAST_BIAS) : chance));
  const guesses = weights.map((weight, label) => {
    const rivals = weights.map((each, rival) =>
      rival === label ? 0 : multiply(offered[rival], each),
    );
    return divide(multiply(guessRate, weight), responses.choices ? add(weight, add(...rivals)) : 1);
  });
  model.response((label) => {
    const [answer, guess] =
      label in labels ? [label, guesses[label]] : [null, bothChances(guessRate)[0]];
    return pick(
      culture,
      items.map((item) => answerChance({ ability, ...item }, answer, guess)),
    );
  });
  const keys = model.declared('key');
  const knowing = pick(
    culture,
    difficulties.map((own) => knowingChance(ability, own)),
  );
  model.score({
    answer: pick(culture, keys),
    knowing,
    skill: ability,
  });

  if (labels.length === 2 && freeBias && freeDifficulty)
    declareTilt(model, spec, ability, bias[YES], items);
  if (freeDifficulty && isWorthShifting(responses, spec)) {
    const owned = hierarchical ? [difficulties, locations] : [difficulties];
    const parts = owned.flatMap((each) => each.map((variable, index): Pair => [variable, index]));
    model.shift([[ability, culture], ...parts], cultures.length);
  }
  society.exchange((at) => [items[at].key, difficulties[at], locations[at]], ability);

  /** The chance of knowing an item of mean logit difficulty. */
  const knowsAverage = (index: number): Expression => {
    const sum = freeDifficulty ? total(ITEMS, model.coordinate(difficulties[index])) : 0;
    return divide(
      math.odds(ability),
      add(math.odds(ability), exp(divide(sum, responses.items.length))),
    );
  };
  const areSeveral = cultures.length > 1;
  // Without it, a bias, a base rate or a key's probability is that of Yes.
  const byLabel = spec.multipleChoice ? (['labels'] as const) : [];
  const shown = (all: readonly Expression[]): Expression[] =>
    all.slice(spec.multipleChoice ? 0 : YES);
  const centres = model.declared('biasLocation');
  const biasLocation =
    spec.multipleChoice && hierarchical && freeBias ? logWeightsOf(linked, centres) : centres;

  model.keepChances('ability', RESPONDENTS, [ability]);
  model.keepChances('bias', RESPONDENTS, shown(bias), { by: byLabel });
  model.keepChances('guessRate', RESPONDENTS, [guessRate]);
  model.keepChances('difficulty', ITEMS, difficulties, { by: byCulture });
  model.keepChances('baseRate', GLOBAL, shown(baseRate), { by: byLabel });
  society.keepShares();
  model.keepChances('meanAbility', GLOBAL, society.means(knowsAverage), {
    by: byCulture,
  });
  model.keep('abilityLocation', GLOBAL, locations, { by: byCulture });
  model.keep('abilityScale', GLOBAL, model.declared('abilityScale'));
  model.keep('biasLocation', GLOBAL, biasLocation, { by: byLabel });
  for (const name of ['biasScale', 'guessRateLocation', 'guessRateScale', 'difficultyScale'])
    model.keep(name, GLOBAL, model.declared(name));
  if (isCorrelated) {
    const [[abilityScale], [biasScale]] = [
      model.declared('abilityScale'),
      model.declared('biasScale'),
    ];
    model.derive('abilityBiasCorrelation', correlationOf(slope, abilityScale, biasScale));
  }

  const indexes = byLabel.at(0);
  const chances = keys.map((key) => model.chancesOf(key));
  model.keepCategories('key', ITEMS, keys, { by: byCulture, indexes });
  model.average('key', ITEMS, chances.flatMap(shown), { by: [...byCulture, ...byLabel] });
  society.keepMemberships();
  // Given the rest, the cultures' keys are independent.
  const allAgree = add(...labels.map((label) => multiply(...chances.map((own) => own[label]))));
  if (areSeveral) model.average('keysDiffer', ITEMS, [math.max(0, math.subtract(1, allAgree))]);
}
