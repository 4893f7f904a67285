/** The diagnosis models, in plain arithmetic and in JAGS's language. */
import { numberedQuestionnaire } from '../../src/data/questionnaire.js';
import {
  drawBetaLogit,
  drawCategory,
  drawDirichlet,
  drawNormal,
  type Random,
} from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import type { Rule } from '../../src/models/diagnosis/profiles.js';
import { stateDiagnosis, usualPriors } from '../../src/models/diagnosis/statement.js';
import { jagsResponses } from '../support/jags.js';
import { sumOf, times, type Case, type State } from './case.js';

/** For each item, its skills. */
type Needs = readonly (readonly number[])[];

/** No item needs the last skill alone, so a gate cannot tell all the patterns apart. */
export const FEW_SKILLS: Needs = [[0], [1], [0], [1], [0, 1], [0, 2], [1, 2], [0, 1, 2]];

/** Too many rows to be sorted into kinds. Some respondents see nothing of the last two skills. */
export const MANY_SKILLS: Needs = [
  ...times(7, (first) => [[first], ...times(first, (second) => [first, second])]).flat(),
  ...times(4, (first) => [first, first + 1, first + 3]),
  ...[[7], [8, 0], [7, 1, 2]],
];

/** From 1 to 3 skills for each item, and every skill in turn the first. */
export function randomNeeds(items: number, skills: number, random: Random): Needs {
  return times(items, (item) => {
    const [own, size] = [new Set([item % skills]), 1 + Math.floor(3 * random())];
    while (own.size < size) own.add(Math.floor(skills * random()));
    return [...own];
  });
}

const productOf = (values: readonly number[]): number =>
  values.reduce((all, each) => all * each, 1);

export function diagnosisCase(name: Rule, needs: Needs): Case {
  const skills = 1 + Math.max(...needs.flat());
  const [items, slots] = [needs.length, Math.max(...needs.map(({ length }) => length))];
  const [priors, hasTrait] = [usualPriors(name, skills), skills > 8];
  const chanceOf = (state: State, respondent: number, item: number): number => {
    const { mastery, slip, guess, skillSlip, skillGuess, penalties } = state;
    const has = needs[item].map(
      (skill) => mastery[(skill * mastery.length) / skills + respondent] === 1,
    );
    if (name === 'nida')
      return productOf(
        needs[item].map((skill, at) => (has[at] ? 1 - skillSlip[skill] : skillGuess[skill])),
      );
    if (name === 'rrum')
      return (
        (1 - slip[item]) * productOf(has.map((own, at) => (own ? 1 : penalties[at * items + item])))
      );
    return (name === 'dina' ? has.every(Boolean) : has.some(Boolean))
      ? 1 - slip[item]
      : guess[item];
  };

  function drawSkills(respondents: number, random: Random, isTypical: boolean): State {
    if (!hasTrait && !isTypical) {
      const shares = drawDirichlet(
        random,
        times(2 ** skills, () => priors.share),
      );
      const patterns = times(respondents, () => drawCategory(random, shares));
      const mastery = times(skills, (skill) =>
        patterns.map((pattern) => (pattern >> skill) & 1),
      ).flat();
      // Only the first skill's is identified under every model.
      return { mastery, prevalence: [sumOf(shares.filter((_, pattern) => pattern & 1))] };
    }
    const spread = isTypical ? 1.2 : 2 * Math.abs(drawNormal(random));
    const ease = times(skills, () =>
      isTypical ? 0.5 + 0.8 * drawNormal(random) : 1.5 * drawNormal(random),
    );
    const ability = times(respondents, () => spread * drawNormal(random));
    const mastery = ease.flatMap((own) =>
      ability.map((each) => Number(random() < sigmoid(own + each))),
    );
    return { mastery, ease, ability, abilitySd: [spread] };
  }

  function drawChances(random: Random, isTypical: boolean): State {
    const draw = (length: number, [alpha, beta]: readonly number[]): number[] =>
      times(length, () =>
        isTypical ? 0.05 + 0.2 * random() : sigmoid(drawBetaLogit(random, alpha, beta)),
      );
    if (name === 'rrum')
      return { slip: draw(items, priors.slip), penalties: draw(items * slots, priors.guess) };
    const guess = draw(name === 'nida' ? skills : items, priors.guess);
    const slip = draw(guess.length, priors.slip).map(
      (share, at) => share * (isTypical ? 1 : 1 - guess[at]),
    );
    return name === 'nida' ? { skillGuess: guess, skillSlip: slip } : { guess, slip };
  }

  const ofChances = {
    dina: ['guess', 'slip'],
    dino: ['guess', 'slip'],
    nida: ['skillGuess', 'skillSlip'],
    rrum: ['slip', 'guess'],
  }[name];
  const ofTrait = hasTrait ? ['abilitySd', 'ease', 'ability'] : [];
  return {
    ranked: [
      ...(name === 'rrum' ? ['slip', 'guess'] : ofChances),
      ...ofTrait,
      hasTrait ? 'mastery' : 'prevalence',
    ],
    respondents: hasTrait ? 25 : 80,
    state(model) {
      stateDiagnosis(model, { name, skills: times(skills, String), needs, hasTrait, priors });
    },
    questionnaire: (respondents) => numberedQuestionnaire(respondents, items),
    drawState({ respondents }, random, isTypical = false) {
      const state = {
        ...drawSkills(respondents.length, random, isTypical),
        ...drawChances(random, isTypical),
      };
      const withNone = { ...state, mastery: times(skills, () => 0) };
      return { ...state, guess: times(items, (item) => chanceOf(withNone, 0, item)) };
    },
    logChance(state, respondent, item, label) {
      const chance = chanceOf(state, respondent, item);
      return Math.log(label ? chance : 1 - chance);
    },
    respond: (state, respondent, item, random) =>
      Number(random() < chanceOf(state, respondent, item)),
    jags: (data) => ({
      model: `model { ${hasTrait ? TRAIT : PATTERNS} ${responsesInJags(name, slots)} }`,
      data: {
        ...jagsResponses(data),
        ...{ skills, slipPrior: priors.slip, guessPrior: priors.guess },
        need: times(slots, (slot) => needs.map((own) => 1 + (own.at(slot) ?? own[0]))),
        ...(['nida', 'rrum'].includes(name) && {
          isUsed: times(slots, (slot) => needs.map(({ length }) => Number(slot < length))),
        }),
        ...(!hasTrait && {
          shapes: times(2 ** skills, () => priors.share),
          bits: times(skills, (skill) => times(2 ** skills, (pattern) => (pattern >> skill) & 1)),
        }),
      },
      start: { ...(hasTrait && { abilitySd: 1 }) },
      variables: [...ofChances, ...ofTrait],
    }),
  };
}

const TRAIT = `
  abilitySd ~ dnorm(0, 1 / 4) T(0, )
  for (s in 1:skills) { ease[s] ~ dnorm(0, 1 / 2.25) }
  for (i in 1:respondents) {
    ability[i] ~ dnorm(0, 1 / abilitySd^2)
    for (s in 1:skills) { has[i, s] ~ dbern(ilogit(ability[i] + ease[s])) }
  }`;

const PATTERNS = `
  share ~ ddirch(shapes)
  for (i in 1:respondents) {
    pattern[i] ~ dcat(share)
    for (s in 1:skills) { has[i, s] <- bits[pattern[i], s] }
  }`;

function responsesInJags(name: Rule, slots: number): string {
  const each = (term: (has: string, slot: number) => string): string[] =>
    times(slots, (at) => term(`has[respondent[r], need[item[r], ${at + 1}]]`, at + 1));
  const pair = (count: string, guess: string, slip: string): string => `for (k in 1:${count}) {
    ${guess}[k] ~ dbeta(guessPrior[1], guessPrior[2]); part[k] ~ dbeta(slipPrior[1], slipPrior[2])
    ${slip}[k] <- (1 - ${guess}[k]) * part[k]
  }`;
  const gated = (isMaster: string): string[] => [
    pair('items', 'guess', 'slip'),
    `ifelse(${isMaster}, 1 - slip[item[r]], guess[item[r]])`,
  ];
  const [priors, chance] = {
    dina: gated(each((has) => has).join(' * ')),
    dino: gated(`max(${each((has) => has).join()})`),
    nida: [
      pair('skills', 'skillGuess', 'skillSlip'),
      each(
        (has, slot) =>
          `ifelse(${has}, 1 - skillSlip[need[item[r], ${slot}]], skillGuess[need[item[r], ${slot}]])^isUsed[item[r], ${slot}]`,
      ).join(' * '),
    ],
    rrum: [
      `for (k in 1:items) {
        slip[k] ~ dbeta(slipPrior[1], slipPrior[2])
        for (n in 1:${slots}) { free[k, n] ~ dbeta(guessPrior[1], guessPrior[2]); penalty[k, n] <- free[k, n]^isUsed[k, n] }
        guess[k] <- (1 - slip[k]) * prod(penalty[k, ])
      }`,
      `(1 - slip[item[r]]) * ${each((has, slot) => `ifelse(${has}, 1, penalty[item[r], ${slot}])`).join(' * ')}`,
    ],
  }[name];
  return `${priors}\nfor (r in 1:length(response)) { response[r] ~ dbern(${chance}) }`;
}
