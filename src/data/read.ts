import { InputError } from '../platform/errors.js';
import { displayName } from '../platform/files.js';
import { refuseUnknownOptions } from '../platform/option-rules.js';
import { listLabels, splitDontKnow } from './choice-labels.js';
import { Collector } from './collector.js';
import { describeResponses } from './describe.js';
import { doubtfulIds } from './doubtful-ids.js';
import { resolveDuplicates } from './duplicates.js';
import { loadSheet } from './formats/load.js';
import { Dictionary } from './formats/sheet.js';
import { chooseLabels } from './labels.js';
import { findLongHeader, readLong } from './layouts/long.js';
import { Grid } from './layouts/table.js';
import { checkReadOptions, groupColumn, READ_RULES, type ReadOptions } from './options.js';
import { quoteSome } from './phrases.js';
import { createResponses, type Responses, YES } from './responses.js';
import type { SourceFile } from './source.js';
import { warnOfThinData } from './thin-data.js';

export type { ReadOptions } from './options.js';

/**
 * Reads responses from CSV and its kin, `.xlsx`, JSON or JSON Lines, gzipped or not.
 *
 * @param source A path, or several whose responses are pooled. `-` is standard input.
 * @throws InputError if a file cannot be read, or could be read in more than one way.
 */
export async function readResponses(
  source: string | readonly string[],
  options: ReadOptions = {},
): Promise<Responses> {
  const paths = checkPaths(source);
  checkReadOptions(options);
  // Every function takes `onProgress`, though reading has no steps to report.
  refuseUnknownOptions(options, [...Object.keys(READ_RULES), 'onProgress']);
  options.signal?.throwIfAborted();

  const dictionary = new Dictionary();
  const collector = new Collector(dictionary, options);
  collector.mayRepeat = paths.length > 1 || options.duplicates !== undefined;
  const files: SourceFile[] = [];
  for (const path of paths) files.push(await readFile(path, dictionary, options, collector));
  if (collector.count === 0)
    throw new InputError(
      `${paths.map(displayName).join(', ')}: every response is blank or missing. ` +
        'Check the file, and that the right columns are read (--items or --columns).',
    );
  const isolated = collector.isolatedFiles();
  if (isolated.length > 0)
    collector.warnings.push({
      code: 'unlinked-files',
      message:
        `No item or respondent of ${quoteSome(isolated)} is in any other file, so pooling adds ` +
        'little. If they should match, give them the same ids.',
    });
  return warnOfThinData(await describeResponses(assemble(collector, files, options), options));
}

function checkPaths(source: unknown): string[] {
  const paths: unknown[] = Array.isArray(source) ? source : [source];
  if (paths.length === 0 || !paths.every((path) => typeof path === 'string'))
    throw new InputError('Give the path of a file, or a list of paths.');
  const repeated = paths.find((path, index) => paths.indexOf(path) < index);
  if (repeated !== undefined)
    throw new InputError(`${displayName(repeated)} is given twice. Name each file once.`);
  return paths;
}

async function readFile(
  path: string,
  dictionary: Dictionary,
  options: ReadOptions,
  collector: Collector,
): Promise<SourceFile> {
  const sheet = await loadSheet(path, dictionary, options);
  const grid = new Grid(sheet);
  collector.warnings.push(...sheet.warnings, ...grid.doubtfulComments());
  const header = findLongHeader(grid, options, collector.unlabelledKeys);
  const layout = header
    ? readLong(grid, header, options, collector)
    : (await import('./layouts/wide.js')).readWide(grid, options, collector);
  return { ...sheet.file, ...layout };
}

function assemble(collector: Collector, files: SourceFile[], options: ReadOptions): Responses {
  const { answers, dontKnow } = splitDontKnow(collector.spellings, options.dontKnow);
  const { labels, spellings, warnings } = options.multipleChoice
    ? listLabels(answers)
    : chooseLabels(answers, collector.blanks, options);
  const names = {
    respondents: collector.respondents.names,
    items: collector.items.names,
    labels,
    dontKnow: dontKnow.at(0)?.text,
  };
  const all = collector.arrays();
  const labelOf = Uint8Array.from(collector.spellings, (spelling) =>
    [...spellings, dontKnow].findIndex((group) => group.includes(spelling)),
  );
  for (let index = 0; index < all.label.length; index++)
    all.label[index] = labelOf[all.label[index]];

  const unique = collector.mayRepeat
    ? resolveDuplicates(all, names, options.duplicates ?? 'first', (i) => collector.placeOf(i))
    : { list: all, warnings: [] };

  const { itemTexts } = collector;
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
    ...(groupColumn(options) !== undefined && { groups: collector.memberships.groups() }),
    source: {
      files,
      values: spellings.map((group) => group.map(({ text }) => text)),
      yes: options.multipleChoice ? null : labels[YES],
      missing: collector.missing,
      missingCodes: options.missing?.map(String) ?? [],
    },
  };
}
