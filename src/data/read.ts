/** Reads responses: bytes → sheets → evidence → a reading of each table → `Responses`. */
import { InputError, type Warning } from '../platform/errors.js';
import { displayName, isFileSource, type FileSource } from '../platform/files.js';
import { isRecord, refuseUnknownOptions } from '../platform/option-rules.js';
import { assemble } from './assemble.js';
import { Collector } from './collector.js';
import { describeResponses } from './describe.js';
import { loadSheets } from './formats/load.js';
import { Dictionary, type Sheet } from './formats/sheet.js';
import {
  asChoices,
  checkReadOptions,
  READ_RULES,
  type Purpose,
  type ReadOptions,
} from './options.js';
import { quoteSome } from './phrases.js';
import { fileIds, readByFile } from './reading/by-file.js';
import { collect } from './reading/collect.js';
import { gatherEvidence } from './reading/evidence.js';
import { refuseUnnamedKey } from './reading/keys.js';
import { readAsLong } from './reading/long.js';
import { formOfRankings, readUntold } from './reading/meaning.js';
import type { Evidence, Reading, Role } from './reading/reading.js';
import { readAsWide } from './reading/wide.js';
import type { Responses } from './responses.js';
import type { Source, SourceFile } from './source.js';
import { warnOfThinData } from './thin-data.js';

export type { ReadOptions } from './options.js';

/** A record for each respondent or for each response, as the rows of a file would be. */
export type ResponseRecords = readonly object[];

/** A path or a `File`; several, whose responses are pooled; or records. `-` is standard input. */
export type TableSource = FileSource | readonly FileSource[] | ResponseRecords;

export interface TableRead {
  readonly evidence: Evidence;
  readonly reading: Reading;
}

interface SheetsRead {
  readonly responses: Responses;
  readonly tables: TableRead[];
  readonly options: ReadOptions;
}

/** The options that say what the responses are. */
const TELLING = ['multipleChoice', 'ordinal', 'continuous', 'ranked', 'yes'] as const;

/**
 * Reads responses from files in any format that the manual lists, or from records.
 * @throws InputError if they cannot be read, or could be read in more than one way.
 */
export async function readResponses(
  source: TableSource,
  options: ReadOptions = {},
): Promise<Responses> {
  return (await readTables(source, options)).responses;
}

/** The responses, and how each table was read. */
export async function readTables(
  source: TableSource,
  given: ReadOptions,
  purpose: Purpose = {},
): Promise<{ responses: Responses & { source: Source }; tables: TableRead[] }> {
  checkReadOptions(given);
  const told = asChoices(given);
  // Every function takes `onProgress`, though reading has no steps to report.
  refuseUnknownOptions(told, [...Object.keys(READ_RULES), 'onProgress']);
  told.signal?.throwIfAborted();

  const warnings: Warning[] = [];
  const sheets = await load(source, new Dictionary(), told, warnings);
  const read = (options: ReadOptions): SheetsRead => readSheets(sheets, options, warnings, purpose);
  const isTold = TELLING.some((name) => told[name] !== undefined) || told.blankIs === 'no';
  const { responses, tables, options } =
    isTold || purpose.isYesNo || purpose.areFurther
      ? read(told.ranked === true ? { ...told, ranked: formOfRankings(sheets[0], told) } : told)
      : readUntold(sheets[0], told, read);
  const described = await describeResponses(responses, options, purpose, tables[0].evidence.traits);
  return { responses: warnOfThinData(described) as Responses & { source: Source }, tables };
}

function readSheets(
  sheets: readonly Sheet[],
  options: ReadOptions,
  earlier: readonly Warning[],
  { hasKey = true, areFurther, areMarks, hasOwnChoices, labels, ofRun }: Purpose,
): SheetsRead {
  const collector = new Collector(sheets[0].dictionary, options);
  const { warnings } = collector;
  warnings.push(...earlier);
  const sought = { ...options, ...(hasOwnChoices && { choices: 'seen' }), knownLabels: labels };
  const all = sheets.map((sheet) => gatherEvidence(sheet, sought, warnings, ofRun));
  const readings = readByFile(all) ?? all.map((one) => readAsLong(one) ?? readAsWide(one, hasKey));
  const tables = all.map((evidence, index) => ({ evidence, reading: readings[index] }));

  const names = sheets.map(({ file }) => file.name);
  collector.mayRepeat = sheets.length > 1 || options.duplicates !== undefined;
  for (const [index, id] of fileIds(names).entries()) {
    warnings.push(...(readings[index].warnings ?? []));
    collect(all[index], readings[index], id, collector);
  }
  checkCollected(collector, names.join(', '));

  const responses = assemble(collector, tables.map(describeTable), {
    ...options,
    areFurther,
    areMarks,
  });
  const [{ layout }] = readings;
  if (tables.length === 1 && layout !== 'long' && !(layout === 'transposed' && options.items))
    refuseUnnamedKey(responses, layout === 'transposed', names[0], options);
  return { responses, tables, options };
}

async function load(
  source: unknown,
  dictionary: Dictionary,
  options: ReadOptions,
  warnings: Warning[],
): Promise<Sheet[]> {
  const paths: unknown[] = Array.isArray(source) ? source : [source];
  if (Array.isArray(source) && isRecord(source[0]) && !isFileSource(source[0]))
    return [(await import('./formats/records.js')).sheetOfRecords(source, dictionary)];
  if (paths.length === 0 || !paths.every(isFileSource))
    throw new InputError('Give the path of a file, a list of paths, or a list of records.');
  const repeated = paths.find((path, index) => paths.indexOf(path) < index);
  if (repeated !== undefined)
    throw new InputError(`${displayName(repeated)} is given twice. Name each file once.`);

  const sheets: Sheet[] = [];
  for (const path of paths) {
    const found = await loadSheets(path, dictionary, options);
    const chosen =
      found.length > 1
        ? (await import('./reading/sheets.js')).chooseSheets(
            found,
            displayName(path),
            options,
            warnings,
          )
        : found;
    sheets.push(...chosen);
  }
  return sheets;
}

function checkCollected(collector: Collector, files: string): void {
  if (collector.unmetExclusions.size > 0)
    throw new InputError(
      `--exclude names ${quoteSome([...collector.unmetExclusions])}, but the respondents are ${quoteSome(collector.respondents.names)}.`,
    );
  if (collector.count === 0)
    throw new InputError(
      `${files}: every response is blank or missing. Check the file, and that the right columns are read (--items or --columns).`,
    );
  const isolated = collector.isolatedFiles();
  if (isolated.length > 0)
    collector.warnings.push({
      code: 'unlinked-files',
      message:
        `No item or respondent of ${quoteSome(isolated)} is in any other file, so pooling adds ` +
        'little. If they should match, give them the same ids.',
    });
}

function describeTable({
  evidence: { table, group },
  reading: { layout, roles },
}: TableRead): SourceFile {
  const { leftOut } = table;
  const title = (role: Role): string | null =>
    roles
      .columns(role)
      .map((column) => table.title(column))
      .join('+') || null;
  const isIgnored = (column: number): boolean =>
    ['answer', 'detail', 'metadata', 'other'].includes(roles.of(column).role);
  return {
    ...table.sheet.file,
    layout,
    header: table.header.kind,
    columns: {
      respondent: title('respondent'),
      item: title('item'),
      response: layout === 'long' ? title('response') : null,
      group: group === null ? null : table.title(group),
    },
    ignoredColumns: table.names.filter((name, column) => name && isIgnored(column)),
    rows: table.rows.length,
    filteredRows: leftOut.reduce((sum, { count }) => sum + count, 0),
    ...(leftOut.length > 0 && { leftOut }),
  };
}
