/** Adds to responses what the options say of them: choices, groups from a list, and marks. */
import { InputError } from '../platform/errors.js';
import { dontKnowAmong, similarLabels } from './choice-labels.js';
import { doubtfulChoices } from './doubtful-choices.js';
import { groupsFromList } from './groups.js';
import type { Purpose, ReadOptions } from './options.js';
import { quote } from './phrases.js';
import { responseNames, type Responses } from './responses.js';

export async function describeResponses(
  given: Responses,
  options: ReadOptions,
  purpose: Purpose = {},
): Promise<Responses> {
  const responses = await withMeanings(given, options, purpose);
  if (options.key === undefined) return responses;
  return (await import('./marking.js')).markAgainst(responses, options.key, options, purpose);
}

async function withMeanings(
  given: Responses,
  { multipleChoice, ordinal, choices, group, signal }: ReadOptions,
  { areFurther = false }: Purpose,
): Promise<Responses> {
  let responses = given;
  if (typeof group === 'object')
    responses = { ...responses, groups: groupsFromList(group, responses.respondents) };
  if (choices !== undefined)
    responses = await (await import('./choices.js')).withChoices(responses, choices, signal);
  if (ordinal) responses = (await import('./levels.js')).inOrder(responses, ordinal);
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
    ...(dontKnow === undefined ? dontKnowAmong(labels) : []),
    ...(choices === undefined && !ordinal ? doubtfulChoices(responses) : []),
  ];
  return { ...responses, multipleChoice, warnings };
}
