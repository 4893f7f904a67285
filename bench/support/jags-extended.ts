/**
 * The extended `gcm3` of docs/internals/extensions.md in JAGS's language, with a learned base rate. It has only
 * the nodes that its options need, and its variables have the names and layouts of ours.
 */
import { forEachInLine, offers } from '../../src/data/responses.js';
import type { BetaPrior } from '../../src/models/beta-prior.js';
import type { ExtendedModel } from '../../src/models/extended/model.js';
import type { Variable } from '../../src/models/model.js';
import { jagsResponses, type JagsProgram } from './jags.js';

/** How a population's logits are written. Centred mixes better on dense data, and worse on thin. */
type Centring = 'centred' | 'non-centred';

/** JAGS takes precisions. The standard deviations are 2 and 1.5. */
const LOCATION = 'dnorm(0, 1 / 4)';
const SCALE = 'dnorm(0, 1 / 2.25) T(0,)';

const DERIVED = ['meanAbility', 'abilityBiasCorrelation', 'deviance', 'logPosterior'];

/** Those of a model's variables that JAGS can be asked for. */
export function sampledVariables(variables: readonly Variable[]): Variable[] {
  return variables.filter(({ name, size }) => size > 0 && !DERIVED.includes(name));
}

/** Chains start in the cultures of our pivot, with their majority keys, so their names are ours. */
export function extendedProgram(model: ExtendedModel, centring: Centring): JagsProgram {
  const { data, labels, specification, homes } = model;
  const { cultures, multipleChoice } = specification;
  const culture = { cultureNumber: Array.from(homes, (home) => home + 1) };
  const isLatent = model.pivot !== null;
  const offered = data.labels.map((_, label) =>
    data.items.map((_, item) => Number(offers(data, item, label))),
  );
  const lines = [
    ...membership(model),
    ...keys(model),
    ...(specification.hierarchical ? populations(model, centring) : betaPriors(model)),
    'for (i in 1:respondents) {',
    multipleChoice
      ? 'guess[i, 1:labels] <- bias[i, ]'
      : 'guess[i, 1] <- 1 - bias[i]; guess[i, 2] <- bias[i]',
    '}',
    ...likelihood(model),
  ];
  return {
    model: `model {\n${lines.join('\n')}\n}\n`,
    data: {
      ...jagsResponses(data),
      labels,
      cultures,
      observed: new Array<number>(data.count).fill(1),
      ...(multipleChoice && { offered }),
      ...(!isLatent && culture),
    },
    start: { keyNumber: majorityKeys(model), ...(isLatent && culture) },
  };
}

function membership({ pivot }: ExtendedModel): string[] {
  if (pivot === null) return [];
  return [
    'share ~ ddirch(rep(1, cultures))',
    'for (i in 1:respondents) {',
    'cultureNumber[i] ~ dcat(share); culture[i] <- cultureNumber[i] - 1',
    'for (c in 1:cultures) { isIn[i, c] <- cultureNumber[i] == c }',
    '}',
  ];
}

/** `dcat` scales its weights to add up to 1. Without sets of choices, the base rate is conjugate. */
function keys({ data, specification }: ExtendedModel): string[] {
  const { alpha, beta } = specification.priors.baseRate;
  const rates = data.choices
    ? [
        `for (l in 1:labels) { rateWeight[l] ~ dgamma(${alpha}, 1) }`,
        'rates <- rateWeight / sum(rateWeight)',
      ]
    : [`rates ~ ddirch(c(${beta}, rep(${alpha}, labels - 1)))`];
  return [
    ...rates,
    `baseRate <- ${specification.multipleChoice ? 'rates' : 'rates[2]'}`,
    'for (c in 1:cultures) { for (k in 1:items) {',
    `keyNumber[k, c] ~ dcat(${data.choices ? 'rates * offered[k, ]' : 'rates'})`,
    'key[k, c] <- keyNumber[k, c] - 1',
    'for (l in 1:labels) { isKey[k, c, l] <- keyNumber[k, c] == l }',
    'isKey[k, c, labels + 1] <- 0',
    '} }',
  ];
}

/** A Dirichlet is written as scaled Gammas, which JAGS's slice sampler can take one at a time. */
function betaPriors({ data, specification }: ExtendedModel): string[] {
  const { ability, bias, difficulty } = specification.priors;
  const beta = (prior: BetaPrior): string => `dbeta(${prior.alpha}, ${prior.beta})`;
  return [
    'for (i in 1:respondents) {',
    `ability[i] ~ ${beta(ability)}; a[i] <- ability[i] / (1 - ability[i])`,
    specification.multipleChoice
      ? `for (l in 1:labels) { weight[i, l] ~ dgamma(${bias.alpha}, 1) }\n${BIAS_FROM_WEIGHTS}`
      : `bias[i] ~ ${beta(bias)}`,
    data.dontKnow === undefined ? '' : 'guessRate[i] ~ dbeta(1, 1)',
    '}',
    'for (c in 1:cultures) { for (k in 1:items) {',
    `difficulty[k, c] ~ ${beta(difficulty)}; b[k, c] <- difficulty[k, c] / (1 - difficulty[k, c])`,
    '} }',
  ];
}

const BIAS_FROM_WEIGHTS = 'bias[i, 1:labels] <- weight[i, ] / sum(weight[i, ])';

function populations({ data, specification }: ExtendedModel, centring: Centring): string[] {
  /** Defines `name[index]` as the exponential of a normal. */
  const logNormal = (name: string, index: string, location: string, scale: string): string =>
    centring === 'centred'
      ? `${name}Log[${index}] ~ dnorm(${location}, pow(${scale}, -2)); ${name}[${index}] <- exp(${name}Log[${index}])`
      : `${name}Score[${index}] ~ dnorm(0, 1); ${name}[${index}] <- exp(${location} + ${scale} * ${name}Score[${index}])`;
  const ofRespondents = (name: string, odds: string, location = `${name}Location`): string[] => [
    `${name}Scale ~ ${SCALE}`,
    'for (i in 1:respondents) {',
    logNormal(odds, 'i', location, `${name}Scale`),
    `${name}[i] <- ${odds}[i] / (1 + ${odds}[i])`,
    '}',
  ];
  const biasByLabel = [
    `biasScale ~ ${SCALE}`,
    'for (l in 1:labels) { labelLocation[l] ~ dnorm(0, 1 / 2) }',
    'biasLocation <- labelLocation - mean(labelLocation)',
    'for (i in 1:respondents) {',
    `for (l in 1:labels) { ${logNormal('weight', 'i, l', 'labelLocation[l]', 'biasScale / sqrt(2)')} }`,
    BIAS_FROM_WEIGHTS,
    '}',
  ];
  const withLocation = (name: string): string[] => [
    `${name}Location ~ ${LOCATION}`,
    ...ofRespondents(name, `${name}Odds`),
  ];
  const regressedBias = [
    `biasLocation ~ ${LOCATION}; biasSlope ~ dnorm(0, 4)`,
    ...ofRespondents(
      'bias',
      'biasOdds',
      'biasLocation + biasSlope * (log(a[i]) - abilityLocation[cultureNumber[i]])',
    ),
  ];
  return [
    `for (c in 1:cultures) { abilityLocation[c] ~ ${LOCATION} }`,
    ...ofRespondents('ability', 'a', 'abilityLocation[cultureNumber[i]]'),
    ...(specification.multipleChoice
      ? biasByLabel
      : specification.isCorrelated
        ? regressedBias
        : withLocation('bias')),
    ...(data.dontKnow === undefined ? [] : withLocation('guessRate')),
    `difficultyScale ~ ${SCALE}`,
    'for (c in 1:cultures) { for (k in 1:items) {',
    logNormal('b', 'k, c', '0', 'difficultyScale'),
    'difficulty[k, c] <- b[k, c] / (1 + b[k, c])',
    '} }',
  ];
}

/** Each response is a Bernoulli success with its own probability, so no other label's is computed. */
function likelihood({ data, pivot }: ExtendedModel): string[] {
  const [i, k, x] = ['respondent[n]', 'item[n]', 'response[n] + 1'];
  // A latent index on every response takes JAGS minutes to compile, and an inner product does not.
  const ofOwnCulture = (node: (culture: string) => string): string =>
    pivot ? `inprod(isIn[${i}, ], ${node('')})` : node(`cultureNumber[${i}]`);
  const [a, b] = [`a[${i}]`, ofOwnCulture((culture) => `b[${k}, ${culture}]`)];
  const isKey = ofOwnCulture((culture) => `isKey[${k}, ${culture}, ${x}]`);
  let guess = `guess[${i}, ${x}]`;
  if (data.choices) guess += ` / inprod(guess[${i}, 1:labels], offered[${k}, ])`;
  if (data.dontKnow !== undefined)
    guess = `ifelse(response[n] == labels, 1 - guessRate[${i}], guessRate[${i}] * ${guess})`;
  return [
    data.dontKnow === undefined ? '' : 'for (i in 1:respondents) { guess[i, labels + 1] <- 0 }',
    'for (n in 1:length(response)) {',
    `observed[n] ~ dbern((${a} * ${isKey} + ${b} * ${guess}) / (${a} + ${b}))`,
    '}',
  ];
}

/** `[culture][item]`, from 1. */
function majorityKeys({ data, homes, specification }: ExtendedModel): number[][] {
  return Array.from({ length: specification.cultures }, (_, culture) =>
    data.items.map((_, item) => {
      const votes = data.labels.map((_, label) => Number(offers(data, item, label)));
      forEachInLine(data.byItem, item, (respondent, label) => {
        if (homes[respondent] === culture && label < votes.length) votes[label]++;
      });
      return votes.indexOf(Math.max(...votes)) + 1;
    }),
  );
}
