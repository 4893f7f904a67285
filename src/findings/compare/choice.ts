/** Which model to use, in words. LOO decides, since DIC has no standard error and WAIC no alarm. */
import { listed } from '../../data/phrases.js';
import { steadyBaseRate } from '../advice.js';
import type { Figure, ModelResult } from '../result.js';
import { countNameOf, countsOf, sizeOf, type Counts } from './names.js';
import type { ComparedModel, ModelChoice } from './result.js';
import { surplusDoubt } from './warnings.js';

/** A difference is too small to tell if it is within this many standard errors ... */
const TIE_ERRORS = 2;
/** ... or under this, where models predict so alike that its standard error means little. */
const TIE_DEVIANCE = 8;

/** With a high Pareto k for more than this share of the responses, LOO is in doubt as a whole. */
const TOLERATED_SHARE = 0.01;

/** Whether LOO is behind by too little to tell. */
export function isTie(difference: number, se: Figure): boolean {
  return difference < Math.max(TIE_DEVIANCE, TIE_ERRORS * (se ?? Infinity));
}

/** Too few cultures leave the chains to choose among camps, which no longer run would mend. */
export function hasTooFewCultures(model: ComparedModel, chosen: Counts): boolean {
  return sizeOf(model) < sizeOf(chosen) && model.modes > 1;
}

export function needsLongerRun(model: ComparedModel, chosen: Counts): boolean {
  return model.convergence?.converged === false && !hasTooFewCultures(model, chosen);
}

/**
 * @param models Ranked, the chosen one first.
 * @param suspects The models whose key is near-constant.
 */
export function chooseModel(
  models: readonly ComparedModel[],
  suspects: readonly string[],
  ofChosen: ModelResult,
): ModelChoice {
  const [chosen] = models;
  const isSetAside = ({ model }: ComparedModel): boolean =>
    suspects.includes(model) && !suspects.includes(chosen.model);
  const rivals = models.slice(1).filter((model) => !isSetAside(model));
  const ties = rivals.filter(({ loo }) => isTie(loo.difference, loo.differenceSe));
  const doubts = doubtsAbout(models, suspects, ofChosen);
  const sentences = [
    ...(rivals.length < models.length - 1
      ? ['Models whose key is nearly constant are set aside.']
      : []),
    ...recommend(chosen, rivals, ties),
    ...rivals
      .filter((rival) => hasTooFewCultures(rival, chosen))
      .map(
        (rival) =>
          `The chains of ${rival.model} found several modes, as they do with too few ${countNameOf(rival)}.`,
      ),
    ...dissent([chosen, ...rivals]),
    ...doubts,
  ];
  return {
    model: chosen.model,
    ...countsOf(chosen),
    criterion: 'loo',
    ties: ties.map(({ model }) => model),
    reliable: doubts.length === 0,
    verdict: sentences.join(' '),
  };
}

function recommend(
  chosen: ComparedModel,
  rivals: readonly ComparedModel[],
  ties: readonly ComparedModel[],
): string[] {
  const { model } = chosen;
  if (rivals.length === 0) return [`That leaves ${model}.`];
  if (ties.length === 0)
    return [
      `Use ${model}: by LOO it predicts clearly better than the next best, ${gap(rivals[0])}.`,
    ];
  const worse = rivals.filter((rival) => !ties.includes(rival)).map((rival) => rival.model);
  const tooSmall = `too small to tell: under ${TIE_DEVIANCE}, or within ${TIE_ERRORS} standard errors.`;
  const peers = ties.filter((tie) => sizeOf(tie) <= sizeOf(chosen)).map((tie) => tie.model);
  const alternatives =
    peers.length === 0 ? '' : `, or ${listed(peers, 'or')} if that suits your question better`;
  return [
    ...(peers.length === ties.length
      ? [
          `${model} predicts best by LOO, but its lead over ${listed(ties.map(gap), 'and')} is ${tooSmall}`,
          `Use ${model}${alternatives}.`,
        ]
      : [
          `Use ${model}${alternatives}: more ${countNameOf(chosen)} do not predict clearly better.`,
          `By LOO, its difference from ${listed(ties.map(gap), 'and')} is ${tooSmall}`,
        ]),
    ...(worse.length === 0
      ? []
      : [`${listed(worse, 'and')} ${worse.length === 1 ? 'is' : 'are'} clearly worse.`]),
  ];
}

function gap({ model, loo }: ComparedModel): string {
  const error = loo.differenceSe === null ? '' : ` ± ${loo.differenceSe.toFixed(1)}`;
  return `${model} (${loo.difference.toFixed(1)}${error})`;
}

/** What the other criteria say. */
function dissent(models: readonly ComparedModel[]): string[] {
  const criteria: [string, (model: ComparedModel) => Figure][] = [
    ['BIC', ({ fit }) => (models.every((each) => each.fit.bic !== null) ? fit.bic : null)],
    ['WAIC', ({ waic }) => waic.value],
    ['DIC', ({ fit }) => fit.dic],
  ];
  // DIC takes each respondent's culture as known, so it says nothing of how many there are.
  if (models.some((model) => sizeOf(model) !== sizeOf(models[0]))) criteria.pop();
  return criteria.flatMap(([name, valueOf]) => {
    const lowest = models.reduce((best, model) =>
      (valueOf(model) ?? Infinity) < (valueOf(best) ?? Infinity) ? model : best,
    );
    if (lowest !== models[0]) return `${name} is lowest for ${lowest.model}.`;
    return name === 'BIC' && valueOf(lowest) !== null ? 'BIC agrees.' : [];
  });
}

function doubtsAbout(
  models: readonly ComparedModel[],
  suspects: readonly string[],
  ofChosen: ModelResult,
): string[] {
  const { data } = ofChosen;
  const namesOf = (test: (model: ComparedModel) => boolean): string =>
    listed(
      models.filter(test).map(({ model }) => model),
      'and',
    );
  const unconverged = namesOf((each) => needsLongerRun(each, models[0]));
  const constant = listed(suspects, 'and');
  const [{ model, loo }] = models;
  return [
    unconverged && `Do not rely on this yet: ${unconverged} did not converge.`,
    constant &&
      `The key of ${constant} is nearly constant, which can predict well without being the ` +
        `consensus; compare again with ${steadyBaseRate({ data })}.`,
    loo.paretoK.above > TOLERATED_SHARE * data.responses &&
      `LOO may flatter ${model}: too many responses have a high Pareto k.`,
    surplusDoubt(ofChosen),
  ].filter((doubt): doubt is string => Boolean(doubt));
}
