/** The item response models, in plain arithmetic and in JAGS's language. */
import { numberedQuestionnaire, type Questionnaire } from '../../src/data/questionnaire.js';
import { drawBetaLogit, drawCategory, drawNormal, type Random } from '../../src/math/random.js';
import { logit, sigmoid } from '../../src/math/special.js';
import { state2pl } from '../../src/models/item-response/2pl.js';
import { state3pl } from '../../src/models/item-response/3pl.js';
import { stateGpcm } from '../../src/models/item-response/gpcm.js';
import { stateGraded } from '../../src/models/item-response/graded.js';
import type { ItemPriors } from '../../src/models/item-response/parts.js';
import { stateRasch } from '../../src/models/item-response/rasch.js';
import { jagsResponses } from '../support/jags.js';
import { sumOf, times, type Case, type State } from './case.js';
import { covariatesOf, JAGS_SHIFT, jagsCovariates, shiftOf } from './covariates.js';

const STATEMENTS = {
  rasch: stateRasch,
  '2pl': state2pl,
  '3pl': state3pl,
  graded: stateGraded,
  gpcm: stateGpcm,
};

type Name = keyof typeof STATEMENTS;

/** Lopsided and all different, so that no mix-up cancels. Only `3pl` has no symmetry of sign. */
function lopsidedPriors(name: Name): ItemPriors {
  const discrimination = name === '3pl' ? ([1, 0.8] as const) : ([0, 1.3] as const);
  return { difficulty: [0.3, 1.2], discrimination, intercept: [0.4, 1.1], guessing: [2, 6] };
}

/** Each item's lowest label and its count of levels, where there are levels. */
const SCALES = [
  [0, 5],
  [0, 3],
  [1, 4],
  [2, 2],
  [0, 4],
];
const STEPS = 4;

export interface Design {
  readonly groups?: number;
  readonly hasCovariates?: boolean;
  /** Of a yes/no model. */
  readonly length?: number;
  readonly priors?: ItemPriors;
}

export function itemResponseCase(
  name: Name,
  {
    groups = 1,
    hasCovariates = false,
    length = SCALES.length,
    priors = lopsidedPriors(name),
  }: Design = {},
): Case {
  const hasLevels = name === 'graded' || name === 'gpcm';
  const items = hasLevels ? SCALES.length : length;
  const scaleOf = (item: number): number[] => (hasLevels ? SCALES[item] : [0, 2]);

  /** Of each of the item's levels. */
  function chancesAt(state: State, respondent: number, item: number): number[] {
    const slope = name === 'rasch' ? 1 : state.discrimination[item];
    const thresholds = hasLevels ? state.thresholds : state.difficulty;
    const logits = times(
      scaleOf(item)[1] - 1,
      (step) => slope * (state.ability[respondent] - thresholds[step * items + item]),
    );
    if (name === 'gpcm') {
      const weights = times(logits.length + 1, (level) => Math.exp(sumOf(logits.slice(0, level))));
      return weights.map((weight) => weight / sumOf(weights));
    }
    const guessing = name === '3pl' ? state.guessing[item] : 0;
    const reach = [1, ...logits.map((each) => guessing + (1 - guessing) * sigmoid(each)), 0];
    return reach.slice(1).map((next, level) => reach[level] - next);
  }

  function drawAbilities({ respondents }: Questionnaire, random: Random, sign: number): State {
    const means = times(groups, (group) => (group === 0 ? 0 : 2 * drawNormal(random)));
    const sds = times(groups, (group) => {
      if (name === 'rasch') return 2 * Math.abs(drawNormal(random));
      return group === 0 ? 1 : Math.exp(0.5 * drawNormal(random));
    });
    const effects = times(hasCovariates ? 2 : 0, () => drawNormal(random));
    return {
      ...(hasCovariates && { standardEffect: effects.map((effect) => sign * effect) }),
      ability: respondents.map(
        (_, at) =>
          sign *
          (means[at % groups] + shiftOf(effects, at) + sds[at % groups] * drawNormal(random)),
      ),
      ...(groups > 1 && { abilityMean: means.map((mean) => sign * mean) }),
      ...((groups > 1 || name === 'rasch') && { abilitySd: sds }),
    };
  }

  function drawState(questionnaire: Questionnaire, random: Random, isTypical = false): State {
    const byItem = ([mean, sd]: readonly number[]): number[] =>
      times(items, () => mean + sd * drawNormal(random));
    if (name === 'rasch')
      return { ...drawAbilities(questionnaire, random, 1), difficulty: byItem(priors.difficulty) };
    const drawn = byItem(isTypical ? [1.3, 0.3] : priors.discrimination);
    const sign = priors.discrimination[0] === 0 ? Math.sign(sumOf(drawn)) : 1;
    const discrimination = drawn.map((each) => sign * each);
    const intercepts = times(hasLevels ? STEPS : 1, () =>
      byItem(isTypical ? [0, 1] : priors.intercept),
    );
    const isUsed = (step: number, item: number): boolean => step + 1 < scaleOf(item)[1];
    const thresholds = intercepts.flatMap((own, step) =>
      own.map((intercept, item) => {
        const passed = intercepts
          .slice(0, step + 1)
          .reduce((all, each) => all * sigmoid(each[item]), 1);
        const atZero = name === 'graded' ? logit(passed) : intercept;
        return isUsed(step, item) ? -atZero / discrimination[item] : 0;
      }),
    );
    return {
      ...drawAbilities(questionnaire, random, sign),
      discrimination,
      ...(hasLevels ? { thresholds } : { intercept: intercepts[0], difficulty: thresholds }),
      ...(name === '3pl' && {
        guessing: times(items, () => sigmoid(drawBetaLogit(random, ...priors.guessing))),
      }),
    };
  }

  return {
    state(model) {
      STATEMENTS[name](model, priors);
    },
    questionnaire: (respondents) => ({
      ...numberedQuestionnaire(respondents, items),
      ...(hasCovariates && { covariates: covariatesOf(respondents) }),
      ...(hasLevels && {
        labels: times(STEPS + 1, String),
        choices: Uint32Array.from(SCALES, ([lowest, count]) => (2 ** count - 1) << lowest),
      }),
      ...(groups > 1 && {
        groups: {
          names: times(groups, String),
          ofRespondent: Uint8Array.from(times(respondents, (at) => at % groups)),
        },
      }),
    }),
    drawState,
    logChance: (state, respondent, item, label) =>
      Math.log(chancesAt(state, respondent, item)[label - scaleOf(item)[0]]),
    respond: (state, respondent, item, random) =>
      scaleOf(item)[0] + drawCategory(random, chancesAt(state, respondent, item)),
    jags(data) {
      const responses = jagsResponses(data);
      const item = responses.item as number[];
      const level = (responses.response as number[]).map(
        (label, at) => label - scaleOf(item[at] - 1)[0] + 1,
      );
      const population =
        groups > 1 ? ['abilityMean', 'abilitySd'] : name === 'rasch' ? ['abilitySd'] : [];
      return {
        model: jagsModel(name, priors, groups, hasCovariates),
        data: {
          ...responses,
          ...(hasMirror(name, priors) && { isUpright: 1 }),
          ...(hasCovariates && jagsCovariates(data.respondents.length)),
          group: data.respondents.map((_, at) => (at % groups) + 1),
          ...(hasLevels && { response: level, levels: SCALES.map(([, count]) => count) }),
        },
        start: { ...(name !== 'rasch' && { discrimination: times(items, () => 1) }) },
        variables: [
          'ability',
          ...JAGS[name].variables,
          ...population,
          ...(hasCovariates ? ['standardEffect'] : []),
        ],
      };
    },
  };
}

const LOG_ODDS = 'discrimination[item[r]] * ability[respondent[r]]';

const JAGS: Record<Name, { variables: string[]; item?: string; response: string }> = {
  rasch: {
    variables: ['difficulty'],
    response: 'response[r] ~ dbern(ilogit(ability[respondent[r]] - difficulty[item[r]]))',
  },
  '2pl': {
    variables: ['discrimination', 'intercept'],
    response: `response[r] ~ dbern(ilogit(${LOG_ODDS} + intercept[item[r]]))`,
  },
  '3pl': {
    variables: ['discrimination', 'intercept', 'guessing'],
    response: `response[r] ~ dbern(guessing[item[r]] + (1 - guessing[item[r]]) * ilogit(${LOG_ODDS} + intercept[item[r]]))`,
  },
  graded: {
    variables: ['discrimination', 'intercepts'],
    item: `for (s in 1:${STEPS}) { passes[k, s] <- ilogit(intercepts[k, s]); atZero[k, s] <- logit(prod(passes[k, 1:s])) }`,
    response: `reach[r, 1] <- 1; reach[r, levels[item[r]] + 1] <- 0
      for (c in 2:levels[item[r]]) { reach[r, c] <- ilogit(${LOG_ODDS} + atZero[item[r], c - 1]) }
      response[r] ~ dcat(reach[r, 1:levels[item[r]]] - reach[r, 2:(levels[item[r]] + 1)])`,
  },
  gpcm: {
    variables: ['discrimination', 'intercepts'],
    response: `weight[r, 1] <- 1
      for (c in 2:levels[item[r]]) { weight[r, c] <- weight[r, c - 1] * exp(${LOG_ODDS} + intercepts[item[r], c - 1]) }
      response[r] ~ dcat(weight[r, 1:levels[item[r]]])`,
  },
};

/** Abilities and discriminations can then all change sign, and a chain of JAGS may settle on either side. */
function hasMirror(name: Name, { discrimination }: ItemPriors): boolean {
  return name !== 'rasch' && name !== '3pl' && discrimination[0] === 0;
}

function jagsModel(name: Name, priors: ItemPriors, groups: number, hasCovariates: boolean): string {
  const normal = ([mean, sd]: readonly number[]): string => `dnorm(${mean}, ${sd ** -2})`;
  const declarations: Record<string, string> = {
    difficulty: `difficulty[k] ~ ${normal(priors.difficulty)}`,
    discrimination: `discrimination[k] ~ ${normal(priors.discrimination)}`,
    intercept: `intercept[k] ~ ${normal(priors.intercept)}`,
    intercepts: `for (s in 1:${STEPS}) { intercepts[k, s] ~ ${normal(priors.intercept)} }`,
    guessing: `guessing[k] ~ dbeta(${priors.guessing.join()})`,
  };
  const population = times(groups, (at) => {
    const sd = name === 'rasch' ? '~ dnorm(0, 0.25) T(0,)' : at === 0 ? '<- 1' : '~ dlnorm(0, 4)';
    return `abilityMean[${at + 1}] ${at === 0 ? '<- 0' : '~ dnorm(0, 0.25)'}; abilitySd[${at + 1}] ${sd}`;
  });
  const { variables, item = '', response } = JAGS[name];
  return `model {
    ${population.join('\n')}
    ${hasMirror(name, priors) ? 'isUpright ~ dinterval(sum(discrimination), 0)' : ''}
    ${hasCovariates ? JAGS_SHIFT : 'shift <- rep(0, respondents)'}
    for (i in 1:respondents) { ability[i] ~ dnorm(abilityMean[group[i]] + shift[i], pow(abilitySd[group[i]], -2)) }
    for (k in 1:items) { ${[...variables.map((each) => declarations[each]), item].join('\n')} }
    for (r in 1:length(response)) { ${response} }
  }`;
}
