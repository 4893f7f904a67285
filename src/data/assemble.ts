/** From what the collector holds to `Responses`: the labels, missing codes and repeats. */
import { InputError } from '../platform/errors.js';
import { listLabels, splitDontKnow } from './choice-labels.js';
import type { Collector } from './collector.js';
import { doubtfulIds } from './doubtful-ids.js';
import { resolveDuplicates } from './duplicates.js';
import { chooseLabels, type Labelling } from './labels.js';
import { findMissingCodes } from './missing-codes.js';
import { groupColumn, type Purpose, type ReadOptions } from './options.js';
import { counted, quote } from './phrases.js';
import { unevenness } from './reading/dependence.js';
import { createResponses, type Responses, YES } from './responses.js';
import type { SourceFile } from './source.js';
import { valueKey } from './values.js';
import { isAbstention } from './wordings.js';

export function assemble(
  collector: Collector,
  files: SourceFile[],
  options: ReadOptions & Purpose,
): Responses {
  collector.numbers?.refuseDoubts();
  const abstentions = options.ordinal ? dropAbstentions(collector, options) : [];
  const codes = [...abstentions, ...dropMissingCodes(collector, options)];
  const { labels, spellings, dontKnow, warnings } = collector.numbers
    ? NO_LABELS
    : applyLabels(collector, options);
  const names = {
    respondents: collector.respondents.names,
    items: collector.items.names,
    labels,
    dontKnow,
  };
  const all = collector.arrays();
  const unique = collector.mayRepeat
    ? resolveDuplicates(all, names, options.duplicates ?? 'first', (i) => collector.placeOf(i))
    : { list: all, warnings: [] };

  const { itemTexts, otherColumns } = collector;
  for (const values of otherColumns.values())
    while (values.length < names.respondents.length) values.push('');
  return {
    ...createResponses(names, unique.list, [
      ...collector.warnings,
      ...(collector.mayRepeat ? doubtfulIds(names) : []),
      ...warnings,
      ...unique.warnings,
    ]),
    ...(itemTexts.size > 0 && {
      itemTexts: names.items.map((id, item) => itemTexts.get(item) || id),
    }),
    ...(groupColumn(options) !== undefined && {
      groups: collector.memberships.groups(options.areFurther),
    }),
    ...(otherColumns.size > 0 && { otherColumns }),
    source: {
      files,
      values: spellings.map((group) => group.map(({ text }) => text)),
      yes: options.multipleChoice ? null : (labels.at(YES) ?? null),
      missing: collector.missing,
      missingCodes: [...(options.missing?.map(String) ?? []), ...codes],
    },
  };
}

const NO_LABELS = { labels: [], spellings: [], dontKnow: undefined, warnings: [] };

/** Puts each response's label in place of its spelling. */
function applyLabels(
  collector: Collector,
  options: ReadOptions & Purpose,
): Labelling & { dontKnow?: string } {
  const { answers, dontKnow } = splitDontKnow(
    collector.spellings,
    options.ordinal ? undefined : options.dontKnow,
  );
  const labelling = options.multipleChoice
    ? listLabels(answers)
    : chooseLabels(answers, collector.blanks, options);
  const labelOf = Uint8Array.from(collector.spellings, (spelling) =>
    [...labelling.spellings, dontKnow].findIndex((group) => group.includes(spelling)),
  );
  const { label } = collector.arrays();
  for (let index = 0; index < label.length; index++) label[index] = labelOf[label[index]];
  return { ...labelling, dontKnow: dontKnow.at(0)?.text };
}

/** "Don't know" is no level. A listed "Unsure" is believed to be the middle one. */
function dropAbstentions(collector: Collector, { ordinal, dontKnow = '' }: ReadOptions): string[] {
  const listed = typeof ordinal === 'object' ? ordinal.map(valueKey) : [];
  const misplaced = listed.find(
    (key) => key === valueKey(dontKnow) || (isAbstention(key) && /know|dk/.test(key)),
  );
  if (misplaced)
    throw new InputError(
      `--ordinal lists ${quote(misplaced)}, which is no level. Leave it out, and it is read as missing.`,
    );
  const dropped = collector.spellings.filter(
    ({ key }) => key === valueKey(dontKnow) || (isAbstention(key) && !listed.includes(key)),
  );
  if (dropped.length === collector.spellings.length)
    throw new InputError(`Every response is ${quote(dropped[0].text)}, which is no level.`);
  if (dropped.length > 0) collector.drop(dropped);
  for (const { text, count } of dropped)
    collector.warnings.push({
      code: 'no-level',
      message: `${quote(text)} is no level, and was read as missing (${counted(count, 'cell')}).`,
    });
  return dropped.map(({ text }) => text);
}

function dropMissingCodes(collector: Collector, options: ReadOptions): string[] {
  const codes = findMissingCodes(collector.spellings, options, (key) => gathering(collector, key));
  if (codes.length > 0) collector.drop(codes);
  for (const { text, place, count } of codes)
    collector.warnings.push({
      code: 'missing-code',
      message:
        `${place}: ${quote(text)} is far from the labels, and was read as missing (${counted(count, 'cell')}). ` +
        'If it is a choice, name it in --include; if it means "don\'t know", in --dont-know.',
    });
  return codes.map(({ text }) => text);
}

/** How unevenly a value falls on the items. */
function gathering(collector: Collector, key: string): number {
  const { item, label } = collector.arrays();
  const isValue = collector.spellings.map((spelling) => spelling.key === key);
  const [hits, totals] = [0, 1].map(() => new Float64Array(collector.items.names.length));
  for (let index = 0; index < item.length; index++) {
    totals[item[index]]++;
    if (isValue[label[index]]) hits[item[index]]++;
  }
  return unevenness(hits, totals);
}
