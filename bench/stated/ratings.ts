/** `ltrm`, `crm` and `ranking`, in plain arithmetic and in JAGS's language. */
import { numberedQuestionnaire, type Questionnaire } from '../../src/data/questionnaire.js';
import { createResponses, type Responses } from '../../src/data/responses.js';
import { drawBetaLogit, drawNormal, type Random } from '../../src/math/random.js';
import { logit, sigmoid } from '../../src/math/special.js';
import { stateCrm } from '../../src/models/ratings/crm.js';
import { stateLtrm } from '../../src/models/ratings/ltrm.js';
import { stateRanking } from '../../src/models/ratings/ranking.js';
import { jagsResponses, type JagsValues } from '../support/jags.js';
import { listResponses } from '../support/response-list.js';
import { sumOf, times, type Case, type State } from './case.js';

interface Variant {
  readonly items: number;
  /** With a covariate too. */
  readonly hierarchical?: boolean;
  /** Known, and taking turns; or else inferred. */
  readonly groups?: number;
  readonly cultures?: number;
  readonly isSlider?: boolean;
  /** How many share each rank of a ranking, from the first. Default: one. */
  readonly ties?: readonly number[];
}

const STATEMENTS = { ltrm: stateLtrm, crm: stateCrm, ranking: stateRanking };
const [LOGISTIC, GUMBEL] = [Math.PI / Math.sqrt(3), Math.PI / Math.sqrt(6)];

/** Five levels, from 0. The first and the last threshold are at ±1.2. */
const LEVELS = { centre: 2, unit: 1.25 };
/** From 0 to 100, which is taken as from −2 to 102 for its logit. */
const SLIDER = { centre: 0, unit: 2, bounds: [0, 100] } as const;

export function ratingCase(name: keyof typeof STATEMENTS, variant: Variant): Case {
  const { items, hierarchical = false, groups = 1, cultures = groups, isSlider = false } = variant;
  const scale = name === 'ltrm' ? LEVELS : isSlider ? SLIDER : { centre: 0, unit: 1 };
  const isNamed = cultures === groups;
  const inUnits = (value: number): number =>
    isSlider ? 104 * sigmoid(scale.unit * value) - 2 : scale.centre + scale.unit * value;
  /** All the variables, on the standard scale. A state shows only those whose names cannot swap. */
  const wholes = new WeakMap<State, Whole>();
  const seenBy = (state: State, respondent: number, item: number): { mean: number; sd: number } => {
    const { ability, bias, scale: own, culture, truth, difficulty } = wholes.get(state) as Whole;
    const at = culture[respondent] * items + item;
    if (name === 'ranking') return { mean: truth[at], sd: Math.exp(-ability[respondent]) };
    const sd = own[respondent] * Math.exp(difficulty[at] - ability[respondent]);
    return { mean: own[respondent] * truth[at] + bias[respondent], sd };
  };
  const respond: Case['respond'] = (state, respondent, item, random) => {
    const { mean, sd } = seenBy(state, respondent, item);
    if (name === 'ranking') return mean - (sd * Math.log(-Math.log(random()))) / GUMBEL;
    if (name === 'crm') {
      const value = inUnits(mean + sd * drawNormal(random));
      return isSlider ? Math.max(0, Math.min(100, value)) : value;
    }
    const appraisal = mean + (sd * logit(random())) / LOGISTIC;
    return (wholes.get(state) as Whole).thresholds.filter((each) => each < appraisal).length;
  };
  return {
    respondents: 24,
    state(model) {
      STATEMENTS[name](model, { name, cultures, hierarchical, ...scale });
    },
    questionnaire: (respondents) => ({
      ...numberedQuestionnaire(respondents, items, name === 'ltrm' ? 5 : 0),
      ...(name === 'ranking' && { ranked: true }),
      ...(groups > 1 && {
        groups: {
          names: times(groups, String),
          ofRespondent: Uint8Array.from(times(respondents, (at) => at % groups)),
        },
      }),
      ...(hierarchical && { covariates: [ageOf(respondents)] }),
    }),
    drawState(questionnaire, random, isTypical = false) {
      const whole = drawWhole(questionnaire, { ...variant, groups, cultures }, random, isTypical);
      const { ability, abilityLocation, standardEffect, abilityScale, biasSlope, biasScale } =
        whole;
      const state: State = {
        ...{ ability, abilityLocation },
        ...(isNamed && { truth: whole.truth.map(inUnits) }),
        ...(hierarchical && { standardEffect, abilityScale }),
        ...(name !== 'ranking' && {
          ...{ bias: whole.bias.map((each) => each * scale.unit), scale: whole.scale },
          ...(isNamed && { difficulty: whole.difficulty, truthSd: whole.truthSd }),
          ...(hierarchical && { biasSlope, biasScale }),
        }),
        ...(name === 'ltrm' && { thresholds: whole.thresholds.slice(1, -1).map(inUnits) }),
      };
      wholes.set(state, whole);
      return state;
    },
    // Calibration holds for any function of a state and the responses. This one feels how they go together.
    logChance: (state, respondent, item, response) =>
      Math.exp(state.ability[respondent]) *
      (response - (isNamed ? state.truth[(respondent % groups) * items + item] : 0)) ** 2,
    respond,
    ...(name === 'ranking' && {
      drawResponses: (questionnaire, state, density, random) =>
        drawRankings(questionnaire, variant.ties ?? [], density, random, (...cell) =>
          respond(state, ...cell, random),
        ),
    }),
    jags: (data) => jagsOf(name, data, { ...variant, groups, cultures }, scale),
  };
}

function ageOf(respondents: number): NonNullable<Responses['covariates']>[number] {
  const values = Float64Array.from(times(respondents, (at) => (3 * at) / respondents - 1.5));
  return {
    column: 'age',
    category: null,
    reference: null,
    centre: 0,
    scale: 1,
    missing: 0,
    values,
  };
}

type Whole = Record<
  | 'ability'
  | 'bias'
  | 'scale'
  | 'culture'
  | 'truth'
  | 'difficulty'
  | 'thresholds'
  | 'truthSd'
  | 'abilityLocation'
  | 'standardEffect'
  | 'abilityScale'
  | 'biasSlope'
  | 'biasScale',
  number[]
>;

type Counted = Variant & { readonly groups: number; readonly cultures: number };

function drawWhole(
  { respondents, covariates, ranked }: Questionnaire & Pick<Responses, 'covariates'>,
  { items, hierarchical = false, groups, cultures }: Counted,
  random: Random,
  isTypical: boolean,
): Whole {
  const normal = (mean: number, sd: number): number => mean + sd * drawNormal(random);
  const global = (mean: number, sd: number): number => normal(mean, isTypical ? 0 : sd);
  const [abilitySd, biasSd, scaleSd, difficultySd] = [0.75, 0.5, 0.3, 0.5].map((sd) =>
    hierarchical ? Math.exp(global(Math.log(sd / 2), 0.6)) : sd,
  );
  const [effect, slope] = [1, 0.5].map((sd) => (hierarchical ? global(0, sd) : 0));
  const abilityLocation = times(groups, () => global(0.5, 1.5));
  const share = isTypical ? 0.5 : random();
  const surplus = respondents.map(() => normal(0, abilitySd));
  const truthSd = times(groups, () => (ranked ? 1 : Math.exp(global(0, 0.75))));
  const [first, second] = [6, 3].map((rest) =>
    sigmoid(isTypical ? Math.log(3 / rest) : drawBetaLogit(random, 3, rest)),
  );
  return {
    ...{
      abilityLocation,
      truthSd,
      standardEffect: [effect],
      abilityScale: [abilitySd],
      biasSlope: [slope],
      biasScale: [biasSd],
    },
    culture: respondents.map((_, at) =>
      cultures > groups ? Number(random() < share) : at % groups,
    ),
    ability: surplus.map(
      (own, at) => abilityLocation[at % groups] + effect * (covariates?.[0].values[at] ?? 0) + own,
    ),
    bias: surplus.map((own) => normal(slope * own, biasSd)),
    scale: respondents.map(() => Math.exp(normal(0, scaleSd))),
    truth: truthSd.flatMap((sd) => {
      const mean = ranked ? 0 : global(0, 1);
      return times((items * cultures) / groups, () => normal(mean, sd));
    }),
    difficulty: times(cultures * items, () => normal(0, difficultySd)),
    thresholds: [0, first, first + (1 - first) * second, 1].map((share) => 2.4 * share - 1.2),
  };
}

/** Each respondent gets some of the items, and then ranks those. */
function drawRankings(
  questionnaire: Questionnaire,
  ties: readonly number[],
  density: number,
  random: Random,
  appraise: (respondent: number, item: number) => number,
): Responses {
  const ranks = ties.flatMap((size, at) => times(size, () => 1 + sumOf(ties.slice(0, at))));
  const cells = questionnaire.respondents.flatMap((_, respondent) =>
    [...questionnaire.items.keys()]
      .filter(() => random() < density)
      .map((item) => ({ respondent, item, value: appraise(respondent, item) }))
      .sort((first, second) => second.value - first.value)
      .map((cell, place) => ({ ...cell, label: ranks.at(place) ?? place + 1 })),
  );
  const [respondent, item, label] = (['respondent', 'item', 'label'] as const).map((name) =>
    cells.map((cell) => cell[name]),
  );
  return { ...questionnaire, ...createResponses(questionnaire, { respondent, item, label }) };
}

function jagsOf(
  name: keyof typeof STATEMENTS,
  data: Responses,
  { items, hierarchical = false, groups, cultures, isSlider = false }: Counted,
  { centre, unit }: { centre: number; unit: number },
): ReturnType<Case['jags']> {
  const spread = (of: string, sd: number): string =>
    hierarchical ? `${of}Scale ~ dlnorm(log(${sd / 2}), 1 / 0.36)` : `${of}Scale <- ${sd}`;
  const group = data.respondents.map((_, at) => 1 + (at % groups));
  const isRanked = name === 'ranking';
  const { likelihood, ...own } = isRanked ? stagesOf(data) : appraisalsOf(data, isSlider);
  const appraisals = `${spread('bias', 0.5)}; ${spread('scale', 0.3)}; ${spread('difficulty', 0.5)}
    for (i in 1:respondents) {
      b[i] ~ dnorm(${hierarchical ? 'biasSlope * (ability[i] - expected[i])' : '0'}, pow(biasScale, -2))
      bias[i] <- ${unit} * b[i]; scale[i] ~ dlnorm(0, pow(scaleScale, -2)); acuity[i] <- exp(ability[i]) / scale[i]
    }
    for (g in 1:${groups}) { truthMean[g] ~ dnorm(0, 1); truthSd[g] ~ dlnorm(0, pow(0.75, -2)) }
    for (c in 1:${cultures}) {
      for (k in 1:items) { difficulty[k, c] ~ dnorm(0, pow(difficultyScale, -2)); ease[k, c] <- exp(-difficulty[k, c]) }
    }`;
  return {
    model: `model {
      ${spread('ability', 0.75)}
      ${hierarchical ? 'standardEffect ~ dnorm(0, 1); biasSlope ~ dnorm(0, 4)' : ''}
      ${cultures > groups ? 'share ~ ddirch(c(1, 1))' : ''}
      for (g in 1:${groups}) { abilityLocation[g] ~ dnorm(0.5, pow(1.5, -2)) }
      for (i in 1:respondents) {
        culture[i] ${cultures > groups ? '~ dcat(share)' : '<- group[i]'}
        expected[i] <- abilityLocation[group[i]] ${hierarchical ? '+ standardEffect * age[i]' : ''}
        ability[i] ~ dnorm(expected[i], pow(abilityScale, -2))
      }
      for (c in 1:${cultures}) { for (k in 1:items) {
        t[k, c] ~ dnorm(${isRanked ? '0, 1' : `truthMean[min(c, ${groups})], pow(truthSd[min(c, ${groups})], -2)`})
        truth[k, c] <- ${isSlider ? `104 * ilogit(${unit} * t[k, c]) - 2` : `${centre} + ${unit} * t[k, c]`}
      } }
      ${isRanked ? '' : appraisals}
      ${likelihood}
    }`,
    data: {
      ...own.data,
      respondents: group.length,
      items,
      group,
      ...(hierarchical && { age: [...ageOf(group.length).values] }),
    },
    start: {},
    variables: [
      ...['ability', 'abilityLocation', ...(isRanked ? [] : ['bias', 'scale'])],
      ...(cultures > groups
        ? []
        : ['truth', ...(isRanked ? [] : ['difficulty', 'truthMean', 'truthSd'])]),
      ...(name === 'ltrm' ? ['thresholds'] : []),
      ...(hierarchical ? ['standardEffect', 'abilityScale'] : []),
    ],
  };
}

interface Likelihood {
  readonly likelihood: string;
  readonly data: JagsValues;
}

function appraisalsOf(data: Responses, isSlider: boolean): Likelihood {
  const seen = `mean[r] <- scale[respondent[r]] * t[item[r], culture[respondent[r]]] + b[respondent[r]]
    sharpness[r] <- acuity[respondent[r]] * ease[item[r], culture[respondent[r]]]`;
  const { label } = listResponses(data);
  if (data.labels.length > 0)
    return {
      likelihood: `first ~ dbeta(3, 6); second ~ dbeta(3, 3)
        cut[1] <- -1000; cut[2] <- -1.2; cut[3] <- 2.4 * first - 1.2; cut[4] <- cut[3] + second * (1.2 - cut[3]); cut[5] <- 1.2; cut[6] <- 1000
        thresholds <- ${LEVELS.centre} + ${LEVELS.unit} * cut[3:4]
        for (r in 1:length(response)) {
          ${seen}
          one[r] ~ dbern(ilogit(${LOGISTIC} * sharpness[r] * (cut[response[r] + 2] - mean[r])) - ilogit(${LOGISTIC} * sharpness[r] * (cut[response[r] + 1] - mean[r])))
        }`,
      data: { ...jagsResponses(data), one: label.map(() => 1) },
    };
  const places = (isWanted: (value: number) => boolean): number[] =>
    label.flatMap((value, at) => (isWanted(value) ? at + 1 : []));
  const ends = isSlider ? places((value) => value === 0 || value === 100) : [];
  const response = label.map((value) =>
    isSlider ? logit((value + 2) / 104) / SLIDER.unit : value,
  );
  const inner = places((value) => !isSlider || (value > 0 && value < 100));
  return {
    likelihood: `for (r in 1:length(response)) { ${seen} }
      for (n in 1:length(inner)) { y[n] ~ dnorm(mean[inner[n]], pow(sharpness[inner[n]], 2)) }
      ${ends.length > 0 ? 'for (n in 1:length(ends)) { one[n] ~ dbern(phi(side[n] * sharpness[ends[n]] * (mean[ends[n]] - response[ends[n]]))) }' : ''}`,
    data: {
      ...{ ...jagsResponses(data), response, inner, y: inner.map((at) => response[at - 1]) },
      ...(ends.length > 0 && {
        ends,
        one: ends.map(() => 1),
        side: ends.map((at) => Math.sign(response[at - 1])),
      }),
    },
  };
}

/** A tie comes before the rest with the chance Σ (−1)^|B| rest / (rest + B), over its subsets B. */
function stagesOf(data: Responses): Likelihood {
  const { respondent, item, label } = listResponses(data);
  const lines = data.respondents.flatMap((_, own) => {
    const cells = [...label.keys()].filter((at) => respondent[at] === own);
    const weights = (some: readonly number[]): string =>
      some.map((at) => `w[${own + 1}, ${item[at] + 1}]`).join(' + ');
    const ranks = [...new Set(cells.map((at) => label[at]))].sort(
      (first, second) => first - second,
    );
    return ranks.slice(0, -1).map((rank) => {
      const [tie, rest] = [
        cells.filter((at) => label[at] === rank),
        cells.filter((at) => label[at] > rank),
      ];
      if (tie.length === 1) return `${weights(tie)} / (${weights([...tie, ...rest])})`;
      const subsets = times(2 ** tie.length, (bits) => tie.filter((_, at) => (bits >> at) & 1));
      const terms = subsets.map(
        (some) => `${some.length % 2 ? '-' : '+'} 1 / (${weights([...some, ...rest])})`,
      );
      return `max(1e-300, (${weights(rest)}) * (0 ${terms.join(' ')}))`;
    });
  });
  return {
    likelihood: `for (i in 1:respondents) { for (k in 1:items) { w[i, k] <- exp(${GUMBEL} * exp(ability[i]) * t[k, culture[i]]) } }
      ${lines.map((chance, at) => `one[${at + 1}] ~ dbern(${chance})`).join('\n')}`,
    data: { one: lines.map(() => 1) },
  };
}
