/** Which labels each multiple-choice item offers. */
import { InputError, type Warning } from '../platform/errors.js';
import { inLabelOrder, tooManyLabels } from './choice-labels.js';
import { loadOffers, type Offers } from './choices-file.js';
import { idLookup } from './matching.js';
import type { ChoiceSource } from './options.js';
import { counted, quote, quoteSome } from './phrases.js';
import {
  choicesOf,
  labelCount,
  lineLength,
  MOST_LABELS,
  relabel,
  type Responses,
} from './responses.js';
import { valueKey } from './values.js';

/** @throws InputError if a response is not among its item's choices. */
export async function withChoices(
  responses: Responses,
  source: ChoiceSource,
  signal?: AbortSignal,
): Promise<Responses> {
  if (source === 'seen') return withSeenChoices(responses);
  return withOffers(responses, await loadOffers(source, responses.items, signal));
}

/** An item that nobody answered could offer any. */
function withSeenChoices(responses: Responses): Responses {
  const { items, labels, byItem } = responses;
  const seen = items.map((_, item) =>
    [...labels.keys()].filter((label) => labelCount(byItem, item, label) > 0),
  );
  const unanimous = items.filter((_, item) => seen[item].length === 1);
  const message =
    `${counted(unanimous.length, 'item')} received only one label, so under --choices seen nobody ` +
    `can get ${unanimous.length === 1 ? 'it' : 'them'} wrong, and abilities come out lower: ${quoteSome(unanimous)}. ` +
    "List each item's choices in a file.";
  return offering(
    responses,
    seen.map((offered) => (offered.length > 0 ? offered : [...labels.keys()])),
    unanimous.length > 0 ? [{ code: 'one-choice', message }] : [],
  );
}

/** Fewer responses than this may miss a label by chance. */
const FEWEST_TO_SHOW_CHOICES = 20;

/** Unless its choices are known, an item with enough responses has the labels that it received, and at least two. */
export function withOwnChoices(responses: Responses): Responses {
  const { items, labels, byItem, choices } = responses;
  if (choices) return responses;
  const own = items.map((_, item) => {
    const all = [...labels.keys()];
    const seen = all.filter((label) => labelCount(byItem, item, label) > 0);
    if (lineLength(byItem, item) < FEWEST_TO_SHOW_CHOICES) return all;
    return seen.length > 1 ? seen : [...seen, seen[0] > 0 ? seen[0] - 1 : 1];
  });
  const warnings = responses.warnings.filter(({ code }) => code !== 'choices-may-differ');
  return offering({ ...responses, warnings }, own, []);
}

function withOffers(given: Responses, { name, entries, warnings }: Offers): Responses {
  const itemOf = idLookup(given.items);
  const ours = entries.flatMap(({ id, label }) => {
    const item = itemOf(id);
    return item === undefined ? [] : { item, label };
  });
  const responses = withLabels(
    given,
    ours.map(({ label }) => label),
  );
  const keys = responses.labels.map(valueKey);
  const offered = responses.items.map(() => new Set<number>());
  for (const { item, label } of ours) offered[item].add(keys.indexOf(valueKey(label)));
  // A list of choices may well include "don't know", which every item takes.
  for (const labels of offered) labels.delete(-1);

  const lacking = responses.items.filter((_, item) => offered[item].size < 2);
  if (lacking.length > 0)
    throw new InputError(
      `${name} gives fewer than two choices for ${counted(lacking.length, 'item')}: ${quoteSome(lacking)}. ` +
        'List every choice of every item, under the ids that the responses use.',
    );
  const strangers = [...new Set(entries.map(({ id }) => id))].filter(
    (id) => itemOf(id) === undefined,
  );
  const message = `${name} has ${counted(strangers.length, 'item')} that the responses do not: ${quoteSome(strangers)}.`;
  const result = offering(
    responses,
    offered.map((labels) => [...labels]),
    [...warnings, ...(strangers.length > 0 ? [{ code: 'unknown-items', message }] : [])],
  );
  refuseOtherResponses(result, offered, name);
  return result;
}

/** A choice that nobody made is a label all the same. */
function withLabels(responses: Responses, texts: readonly string[]): Responses {
  const byKey = new Map([...texts, ...responses.labels].map((text) => [valueKey(text), text]));
  if (responses.dontKnow !== undefined) byKey.delete(valueKey(responses.dontKnow));
  if (byKey.size > MOST_LABELS) throw new InputError(tooManyLabels(byKey.size));
  if (byKey.size === responses.labels.length) return responses;
  return relabel(responses, inLabelOrder([...byKey.values()], valueKey));
}

export function offering(
  responses: Responses,
  offered: readonly (readonly number[])[],
  warnings: readonly Warning[],
): Responses {
  const offersAll = offered.every(({ length }) => length === responses.labels.length);
  const choices = Uint32Array.from(offered, (labels) =>
    labels.reduce((bits, label) => bits | (1 << label), 0),
  );
  return {
    ...responses,
    choices: offersAll ? undefined : choices,
    warnings: [...responses.warnings, ...warnings],
  };
}

function refuseOtherResponses(
  responses: Responses,
  offered: readonly ReadonlySet<number>[],
  name: string,
): void {
  const { respondents, items, labels, byItem } = responses;
  for (const [item, id] of items.entries()) {
    const label = labels.findIndex(
      (_, label) => !offered[item].has(label) && labelCount(byItem, item, label) > 0,
    );
    if (label < 0) continue;
    const respondent = respondents[byItem.others[byItem.starts[item * byItem.labels + label]]];
    throw new InputError(
      `Respondent ${quote(respondent)} answers item ${quote(id)} with ${quote(labels[label])}, but ${name} ` +
        `gives its choices as ${quoteSome(choicesOf(responses, item))}. Correct one of them, or name the value in --missing or --dont-know.`,
    );
  }
}
