/** The objectives in plain float64, straight from eqs. 6 and 7. */
import { forEachInLine, lineLength } from '../../../src/data/responses.js';
import { betaQuadrature } from '../../../src/math/beta-quadrature.js';
import { logAddExp, logBeta, logGamma, sigmoid } from '../../../src/math/special.js';
import { constraintsOf, unitPriors } from '../../../src/models/gcm/constraints.js';

const isFixed = (prior) => typeof prior === 'number';

/** Priors of the abilities, difficulties, biases and base rate; and which are free, in a point's order. */
export function problemOf({ data, specification, freeBias, freeDifficulty }, integrates) {
  const [respondents, items, { byItem }] = [data.respondents.length, data.items.length, data];
  const own = (name, units, isFree = true) =>
    isFree ? unitPriors(specification, name, units) : Array(units).fill(0.5);
  const difficulty = own('difficulty', items, freeDifficulty);
  const rate = specification.fixedBaseRate ?? specification.priors.baseRate;
  const priors = [
    own('ability', respondents),
    difficulty,
    own('bias', respondents, freeBias),
    rate,
  ];

  const lengths = data.items.map((_, item) => lineLength(byItem, item));
  const ruleOf = (item) => lengths[item] <= 50 && JSON.stringify(difficulty[item]);
  const rules = difficulty.map((prior, item) => {
    if (!integrates || isFixed(prior) || !ruleOf(item)) return null;
    const most = Math.max(...lengths.filter((_, other) => ruleOf(other) === ruleOf(item)));
    return betaQuadrature(prior.alpha, prior.beta, Math.ceil(6 + 1.7 * Math.sqrt(most)));
  });
  const from = (first, length) => Array.from({ length }, (_, unit) => first + unit);
  const free = [
    2 * respondents + items,
    ...from(0, respondents),
    ...from(respondents + items, respondents),
    ...from(respondents, items).filter((_, item) => !rules[item]),
  ].filter((parameter) => !isFixed(priors.flat()[parameter]));
  const constraints = constraintsOf(specification);
  return { respondents, items, byItem, priors: priors.flat(), free, rules, constraints };
}

/** log Σ over each item's key and nodes, where `cell` gives a response's probability. */
function sumItems(problem, rate, cell, temperature = 1) {
  const { items, byItem, rules, constraints } = problem;
  let sum = 0;
  for (let item = 0; item < items; item++) {
    const [own, known] = [constraints.keyPriors[item], constraints.known[item]];
    const logs = [0, 1].map((key) => {
      let total = -Infinity;
      for (const { value, weight } of rules[item] ?? [{ value: null, weight: 1 }]) {
        let term = Math.log(weight);
        forEachInLine(byItem, item, (respondent, label) => {
          term += Math.log(cell(respondent, item, label, key, value));
        });
        total = logAddExp(total, term);
      }
      const prior = (own === undefined ? rate : [1 - own, own])[key];
      return total + Math.log(known === 1 - key ? 0 : prior);
    });
    const larger = Math.max(...logs);
    const gap = larger - Math.min(...logs);
    sum += larger + (temperature && temperature * Math.log1p(Math.exp(-gap / temperature)));
  }
  return sum;
}

export function logPosterior(problem, point, temperature = 1) {
  const { respondents, items, priors, free } = problem;
  const values = [...priors];
  let logPrior = 0;
  free.forEach((parameter, index) => {
    const { alpha, beta } = priors[parameter];
    const value = (values[parameter] = sigmoid(point[index]));
    logPrior += alpha * Math.log(value) + beta * Math.log(1 - value) - logBeta(alpha, beta);
  });
  const cell = (respondent, item, label, key, node) => {
    const [ability, difficulty] = [values[respondent], node ?? values[respondents + item]];
    const bias = values[respondents + items + respondent];
    const knows =
      (ability * (1 - difficulty)) / (ability * (1 - difficulty) + difficulty * (1 - ability));
    return (label === key ? knows : 0) + (1 - knows) * (label ? bias : 1 - bias);
  };
  return logPrior + sumItems(problem, [1 - values.at(-1), values.at(-1)], cell, temperature);
}

function digamma(value) {
  const difference = (step) => (logGamma(value + step) - logGamma(value - step)) / (2 * step);
  return (4 * difference(value / 2000) - difference(value / 1000)) / 3;
}

export function lowerBound(problem, factors) {
  const { respondents, items, priors, free } = problem;
  const point = (value) => ({ mean: value, yes: value, no: 1 - value });
  const terms = priors.map((prior) => (isFixed(prior) ? point(prior) : null));
  let divergence = 0;
  free.forEach((parameter, index) => {
    const [{ alpha, beta }, prior] = [factors[index], priors[parameter]];
    const [yes, no] = [alpha, beta].map((shape) => digamma(shape) - digamma(alpha + beta));
    terms[parameter] = { mean: alpha / (alpha + beta), yes: Math.exp(yes), no: Math.exp(no) };
    divergence += logBeta(prior.alpha, prior.beta) - logBeta(alpha, beta);
    divergence += (alpha - prior.alpha) * yes + (beta - prior.beta) * no;
  });
  const cell = (respondent, item, label, key, node) => {
    const [ability, bias] = [terms[respondent], terms[respondents + items + respondent]];
    const difficulty = node === null ? terms[respondents + item] : point(node);
    const knew = label === key ? ability.yes * difficulty.no : 0;
    const guessed = ability.no * difficulty.yes * (label ? bias.yes : bias.no);
    const total = ability.mean * (1 - difficulty.mean) + difficulty.mean * (1 - ability.mean);
    return (knew + guessed) / total;
  };
  return sumItems(problem, [terms.at(-1).no, terms.at(-1).yes], cell) - divergence;
}

/**
 * The greatest log p(responses, key, logits) for one key, under uniform priors; or without them, the
 * greatest log-likelihood. It uses plain EM, in which whether a respondent knew is the missing datum.
 */
export function bestForKey(model, key, hasPriors, rounds = 150) {
  const { data, freeBias, freeDifficulty, specification } = model;
  const cells = [];
  key.forEach((_, item) =>
    forEachInLine(data.byItem, item, (respondent, label) => cells.push([respondent, item, label])),
  );
  const zeros = (units) => new Float64Array(units.length);
  const ability = zeros(data.respondents).fill(1);
  const bias = zeros(data.respondents).fill(0.5);
  const difficulty = zeros(key).fill(1);
  const prior = hasPriors ? 1 : 1e-9;

  let sum = 0;
  for (let round = 0; round < rounds; round++) {
    const [wins, rates, yeses, guesses] = [0, 0, 0, 0].map(() => zeros(ability));
    const [losses, itemRates] = [zeros(key), zeros(key)];
    sum = 0;
    for (const [respondent, item, label] of cells) {
      const guessed = difficulty[item] * (label ? bias[respondent] : 1 - bias[respondent]);
      const top = guessed + (label === key[item] ? ability[respondent] : 0);
      const inverse = 1 / (ability[respondent] + difficulty[item]);
      if (round === rounds - 1) sum += Math.log(top * inverse);
      wins[respondent] += 1 - guessed / top;
      losses[item] += guessed / top;
      guesses[respondent] += guessed / top;
      yeses[respondent] += (label * guessed) / top;
      rates[respondent] += inverse;
      itemRates[item] += inverse;
    }
    if (round === rounds - 1) break;
    // Zermelo's update of odds, as for paired comparisons.
    const update = (odds, won, rate) => (won + prior) / (rate + (2 * prior) / (1 + odds));
    for (let unit = 0; unit < ability.length; unit++) {
      ability[unit] = update(ability[unit], wins[unit], rates[unit]);
      if (freeBias) bias[unit] = (yeses[unit] + prior) / (guesses[unit] + 2 * prior);
    }
    for (let item = 0; freeDifficulty && item < key.length; item++)
      difficulty[item] = update(difficulty[item], losses[item], itemRates[item]);
  }
  if (!hasPriors) return sum;

  const yes = key.reduce((count, label) => count + label);
  const rate = specification.fixedBaseRate ?? (yes + 1) / (key.length + 2);
  const values = [
    ...[...ability, ...(freeDifficulty ? difficulty : [])].map((odds) => odds / (1 + odds)),
    ...(freeBias ? bias : []),
    ...(specification.fixedBaseRate === null ? [rate] : []),
  ];
  sum += yes * Math.log(rate) + (key.length - yes) * Math.log(1 - rate);
  return values.reduce((total, value) => total + Math.log(value * (1 - value)), sum);
}

/** Every key with its `bestForKey`, the best first. */
export function rankKeys(model, hasPriors, rounds) {
  const items = model.data.items;
  return Array.from({ length: 2 ** items.length }, (_, bits) => {
    const key = items.map((_, item) => (bits >> item) & 1);
    return { key, objective: bestForKey(model, key, hasPriors, rounds) };
  }).sort((first, second) => second.objective - first.objective);
}
