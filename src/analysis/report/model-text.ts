/** The model and its priors, as a paper would state them. */
import { counted, listed } from '../../data/phrases.js';
import { YES } from '../../data/responses.js';
import { isFixed, type BetaPrior } from '../../models/beta-prior.js';
import { LOCATION_PRIOR_SD, SCALE_PRIOR_SD } from '../../models/extended/population.js';
import { constraintsOf, entriesOf, UNIT_PARAMETERS } from '../../models/gcm/constraints.js';
import { GCM_VARIANTS } from '../../models/gcm/specification.js';
import { MODEL_CITATION } from './references.js';
import type { Subject } from './subject.js';
import { dataSize, name, names, quoted, sentences } from './wording.js';

export function modelText({ result, data, settings: { specification } }: Subject): string {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[specification.name];
  const { cultures } = result;
  return sentences(
    `We analysed ${dataSize(result.data)} with the General Condorcet Model ${MODEL_CITATION}, in which a respondent either knows an item’s answer or guesses.`,
    `We estimated the answer key, each respondent’s ability${freeBias ? ' and guessing bias' : ''}${freeDifficulty ? ', and each item’s difficulty' : ''}.`,
    !freeBias && 'Guesses were taken to be unbiased.',
    !freeDifficulty && 'Every difficulty was fixed at 0.5.',
    result.data.multipleChoice &&
      `Items were multiple choice, among ${data.choices ? 'some of ' : ''}${counted(data.labels.length, 'label')}.`,
    data.dontKnow !== undefined &&
      `A respondent who did not know an answer either guessed, at a rate of their own, or responded ${quoted(data.dontKnow)}.`,
    cultures &&
      (cultures[0].group === null
        ? `Each respondent belonged to one of ${cultures.length} latent cultures (Anders & Batchelder, 2012), each with its own key${freeDifficulty ? ' and difficulties' : ''}.`
        : `Each of ${cultures.length} known groups had its own key${freeDifficulty ? ' and difficulties' : ''}.`),
  );
}

export function priorText(subject: Subject): string {
  const { result, data, settings } = subject;
  const { name: variant, priors, fixedBaseRate } = settings.specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[variant];
  const beta = ({ alpha, beta }: BetaPrior): string => `Beta(${alpha}, ${beta})`;
  const overLabels = (prior: BetaPrior): string =>
    data.labels.length > 2 ? `symmetric Dirichlet(${prior.alpha})` : beta(prior);

  const units = [
    ['ability', beta(priors.ability), true],
    ['bias', overLabels(priors.bias), freeBias],
    ['guess rate', 'Beta(1, 1)', data.dontKnow !== undefined],
    ['difficulty', beta(priors.difficulty), freeDifficulty],
  ] as const;
  const free = units.filter(([, , isFree]) => isFree);
  const stated = [
    ...(result.population ? [] : free),
    ['the base rate of the answers', overLabels(priors.baseRate), fixedBaseRate === null] as const,
    [
      'the cultures’ shares',
      'symmetric Dirichlet(1)',
      result.cultures?.[0].group === null,
    ] as const,
  ].filter(([, , isFree]) => isFree);
  const clauses = [...new Set(stated.map(([, prior]) => prior))].map((prior) => {
    const parameters = stated.filter(([, own]) => own === prior).map(([parameter]) => parameter);
    return `${prior} for ${listed(parameters, 'and')}`;
  });

  return sentences(
    result.population &&
      `On the logit scale, ${listed(
        free.map(([parameter]) => parameter),
        'and',
      )} had normal population distributions, with Normal(0, ${LOCATION_PRIOR_SD}²) priors on their means${freeDifficulty ? ' (that of difficulty was 0)' : ''} and half-Normal(0, ${SCALE_PRIOR_SD}²) priors on their standard deviations.`,
    clauses.length > 0 && result.method !== 'jml' && `Priors were ${clauses.join('; ')}.`,
    fixedBaseRate !== null &&
      `The base rate of ${quoted(data.labels[YES])} was fixed at ${fixedBaseRate}.`,
    result.warnings.some(({ code }) => code === 'base-rate-held') &&
      `When estimated, the base rate of ${quoted(data.labels[YES])} ran toward a constant key, so it was held at ${result.baseRate?.mean.toFixed(2) ?? ''}.`,
    constraintText(subject),
  );
}

function constraintText({ data, settings }: Subject): string {
  const constraints = constraintsOf(settings.specification);
  const ofUnits = UNIT_PARAMETERS.flatMap((parameter) => {
    const ids = parameter === 'difficulty' ? data.items : data.respondents;
    const own = entriesOf(constraints[parameter]).map(([unit, prior]) => ({
      id: ids[unit],
      prior,
    }));
    const held = own.flatMap(({ id, prior }) => (isFixed(prior) ? { id, prior } : []));
    const values = new Set(held.map(({ prior }) => prior));
    const others = own.filter(({ prior }) => !isFixed(prior));
    return [
      held.length > 0 &&
        `The ${parameter} of ${names(held)} was fixed${values.size === 1 ? ` at ${held[0].prior}` : ''}.`,
      others.length > 0 && `The ${parameter} of ${names(others)} had a Beta prior of its own.`,
    ];
  });
  const [known, keyPriors] = [constraints.known, constraints.keyPriors].map(
    (byItem) => entriesOf(byItem).length,
  );
  const order = constraints.order.map((respondent) => name(data.respondents[respondent]));
  return sentences(
    ...ofUnits,
    order.length > 0 && `Abilities were constrained to the order ${order.join(' > ')}.`,
    known > 0 && `The answer was taken as known for ${counted(known, 'item')}.`,
    keyPriors > 0 && `The answer had its own prior probability for ${counted(keyPriors, 'item')}.`,
  );
}
