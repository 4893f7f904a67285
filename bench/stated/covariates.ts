/** Covariates on ability, and `gcm3` with them and with bias regressed on ability. */
import type { Covariate } from '../../src/data/covariates.js';
import { numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { majorityLabel } from '../../src/data/responses.js';
import { drawNormal } from '../../src/math/random.js';
import { logit, sigmoid } from '../../src/math/special.js';
import { stateExtended } from '../../src/models/extended/statement.js';
import { specify } from '../../src/options/model.js';
import { jagsResponses } from '../support/jags.js';
import { sumOf, times, type Case, type State } from './case.js';

const TERMS = [(at: number) => 1.4 * Math.sin(at), (at: number) => (at % 2) - 0.5];

/** A number and a category. */
export function covariatesOf(respondents: number): Covariate[] {
  return TERMS.map((term, at) => ({
    ...{ column: `x${at}`, category: null, reference: null, centre: 0, scale: 1, missing: 0 },
    values: Float64Array.from(times(respondents, term)),
  }));
}

export function shiftOf(effects: readonly number[], respondent: number): number {
  return sumOf(effects.map((effect, at) => effect * TERMS[at](respondent)));
}

export const JAGS_SHIFT = `for (j in 1:2) { standardEffect[j] ~ dnorm(0, 1) }
  for (i in 1:respondents) { shift[i] <- inprod(standardEffect, x[i, ]) }`;

export function jagsCovariates(respondents: number): { x: number[][] } {
  return { x: TERMS.map((term) => times(respondents, term)) };
}

const ITEMS = 12;
const SPECIFICATION = {
  ...specify({ baseRate: 0.5 }),
  ...{ cultures: 1, multipleChoice: false, hierarchical: true, isCorrelated: true },
};
const POPULATION = ['abilityLocation', 'abilityScale', 'biasLocation', 'biasScale', 'biasSlope'];
const RANKED = [
  'standardEffect',
  ...POPULATION,
  'difficultyScale',
  'ability',
  'bias',
  'difficulty',
];

function chanceOfYes(state: State, respondent: number, item: number, key: number): number {
  const knowing = sigmoid(logit(state.ability[respondent]) - logit(state.difficulty[item]));
  return knowing * key + (1 - knowing) * state.bias[respondent];
}

export const GCM_CASE: Case = {
  state(model) {
    stateExtended(model, SPECIFICATION, null);
  },
  questionnaire: (respondents) => ({
    ...numberedQuestionnaire(respondents, ITEMS),
    covariates: covariatesOf(respondents),
  }),
  ranked: RANKED,
  drawState({ respondents }, random, isTypical) {
    const normal = (sd: number): number => sd * drawNormal(random);
    const [location, biasLocation, slope] = isTypical ? [0.5, 0, 0.5] : [2, 2, 0.5].map(normal);
    const [scale, biasScale, difficultyScale] = times(3, () =>
      isTypical ? 0.8 : Math.abs(normal(1.5)),
    );
    const effects = isTypical ? [0.5, -0.6] : [1, 1].map(normal);
    const surpluses = respondents.map(() => normal(scale));
    return {
      ...{ standardEffect: effects, abilityLocation: [location], abilityScale: [scale] },
      ...{ biasLocation: [biasLocation], biasScale: [biasScale], biasSlope: [slope] },
      difficultyScale: [difficultyScale],
      ability: surpluses.map((own, at) => sigmoid(location + shiftOf(effects, at) + own)),
      bias: surpluses.map((own) => sigmoid(biasLocation + slope * own + normal(biasScale))),
      difficulty: times(ITEMS, () => sigmoid(normal(difficultyScale))),
      key: times(ITEMS, () => Number(random() < 0.5)),
    };
  },
  // A draw's reals hold no key, so this is the chance before it is known.
  logChance(state, respondent, item, label) {
    const yes = chanceOfYes(state, respondent, item, 0.5);
    return Math.log(label === 1 ? yes : 1 - yes);
  },
  respond: (state, respondent, item, random) =>
    Number(random() < chanceOfYes(state, respondent, item, state.key[item])),
  jags: (data) => ({
    model: `model {
      ${JAGS_SHIFT}
      abilityLocation ~ dnorm(0, 1 / 4); biasLocation ~ dnorm(0, 1 / 4); biasSlope ~ dnorm(0, 4)
      abilityScale ~ dnorm(0, 1 / 2.25) T(0,); biasScale ~ dnorm(0, 1 / 2.25) T(0,)
      difficultyScale ~ dnorm(0, 1 / 2.25) T(0,)
      for (i in 1:respondents) {
        u[i] ~ dnorm(0, 1); v[i] ~ dnorm(0, 1)
        a[i] <- abilityLocation + shift[i] + abilityScale * u[i]; ability[i] <- ilogit(a[i])
        bias[i] <- ilogit(biasLocation + biasSlope * abilityScale * u[i] + biasScale * v[i])
      }
      for (k in 1:items) {
        key[k] ~ dbern(0.5); b[k] ~ dnorm(0, pow(difficultyScale, -2)); difficulty[k] <- ilogit(b[k])
      }
      for (r in 1:length(response)) {
        knowing[r] <- ilogit(a[respondent[r]] - b[item[r]])
        response[r] ~ dbern(knowing[r] * key[item[r]] + (1 - knowing[r]) * bias[respondent[r]])
      }
    }`,
    data: { ...jagsResponses(data), ...jagsCovariates(data.respondents.length) },
    start: { key: data.items.map((_, item) => majorityLabel(data, item) ?? 0) },
    variables: RANKED,
  }),
};
