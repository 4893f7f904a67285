/** Adds to responses what the options say of them: choices, levels, ranks, groups, covariates and marks. */
import { InputError } from '../platform/errors.js';
import { dontKnowAmong, similarLabels } from './choice-labels.js';
import { doubtfulChoices } from './doubtful-choices.js';
import { groupsFromList } from './groups.js';
import type { Purpose, ReadOptions } from './options.js';
import { quote } from './phrases.js';
import { responseNames, type Responses } from './responses.js';
import type { TraitColumn } from './traits.js';

export async function describeResponses(
  given: Responses,
  options: ReadOptions,
  purpose: Purpose = {},
  traits?: readonly TraitColumn[],
): Promise<Responses> {
  const responses = await withMeanings(given, options, purpose, traits);
  if (options.key === undefined) return responses;
  return (await import('./marking.js')).markAgainst(responses, options.key, options, purpose);
}

async function withMeanings(
  given: Responses,
  options: ReadOptions,
  { areFurther = false }: Purpose,
  traits?: readonly TraitColumn[],
): Promise<Responses> {
  const { multipleChoice, ordinal, ranked, choices, group, blankIs, signal } = options;
  let responses = given;
  if (options.covariates ?? options.keep)
    responses = await (await import('./traits.js')).withTraits(responses, options, traits);
  if (ranked && !given.ranked)
    responses = (await import('./rankings.js')).asRankings(responses, blankIs);
  if (typeof group === 'object')
    responses = { ...responses, groups: groupsFromList(group, responses.respondents, areFurther) };
  if (choices !== undefined)
    responses = await (await import('./choices.js')).withChoices(responses, choices, signal);
  if (ordinal === true ? !given.ordinal : ordinal)
    responses = (await import('./levels.js')).inOrder(responses, ordinal);
  if (!multipleChoice || given.multipleChoice) return responses;
  if (areFurther) return { ...responses, multipleChoice };

  const { labels, dontKnow } = responses;
  if (labels.length < 2)
    throw new InputError(
      `Every answer is ${quote(labels[0])}, and multiple choice needs two labels or more. List them in --choices.`,
    );
  const warnings = [
    ...responses.warnings,
    ...similarLabels(responseNames(responses)),
    ...(dontKnow === undefined && !ordinal ? dontKnowAmong(labels) : []),
    ...(choices === undefined && !ordinal ? doubtfulChoices(responses) : []),
  ];
  return { ...responses, multipleChoice, warnings };
}
