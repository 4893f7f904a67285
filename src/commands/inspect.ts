/** Says how responses are read, without fitting them. */
import type { ReadOptions } from '../data/options.js';
import { readTables, type TableSource } from '../data/read.js';
import type { Role } from '../data/reading/reading.js';
import {
  forEachInLine,
  kindOf,
  labelCount,
  responseNames,
  type ResponseKind,
  type Responses,
} from '../data/responses.js';
import type { RowsLeftOut, SourceFile } from '../data/source.js';
import { usualModel } from '../definitions/registry.js';
import type { Warning } from '../platform/errors.js';

const FIRST_RESPONSES = 6;
const FIRST_CELLS = 4;

export interface InspectResult {
  formatVersion: 1;
  files: InspectedFile[];
  respondents: number;
  items: number;
  responses: number;
  kind: ResponseKind;
  /** What `fit` would choose for them. */
  model: string;
  /** For yes/no data: No, then Yes. Each with the values that were read as it. */
  labels: { label: string; count: number; values: string[] }[];
  /** `null` for multiple choice. */
  yes: string | null;
  dontKnow: { label: string; count: number } | null;
  /** Cells that were blank or held a code for a missing response. */
  missing: number;
  missingCodes: string[];
  /** The first responses of the first respondents. */
  first: { respondent: string; item: string; response: string }[];
  warnings: Warning[];
}

export interface InspectedFile extends Pick<
  SourceFile,
  'name' | 'format' | 'encoding' | 'separator' | 'sheet' | 'layout' | 'header' | 'rows'
> {
  /** The survey or labelling tool that wrote it, if one is recognised. */
  tool: string | null;
  /** The reason for the layout. */
  reason: string;
  columns: InspectedColumn[];
  leftOut: RowsLeftOut[];
}

export interface InspectedColumn {
  /** From 1. */
  position: number;
  name: string;
  role: Role;
  reason: string;
  /** Its first cells. */
  cells: string[];
}

/**
 * Reads as `readResponses` does, and gives the reading with its reasons.
 * @throws InputError if the responses cannot be read, or could be read in more than one way.
 */
export async function inspect(
  source: TableSource,
  options: ReadOptions = {},
): Promise<InspectResult> {
  const { responses, tables } = await readTables(source, options);
  const { byItem, items, labels, dontKnow } = responses;
  const count = (label: number): number =>
    items.reduce((sum, _, item) => sum + labelCount(byItem, item, label), 0);
  const files = tables.map(({ evidence: { table, tool }, reading: { layout, why, roles } }) => ({
    ...table.sheet.file,
    tool: tool?.name ?? null,
    layout,
    reason: why,
    header: table.header.kind,
    columns: table.names.map((name, column) => ({
      position: column + 1,
      name,
      ...roles.of(column),
      cells: Array.from(table.rows.subarray(0, FIRST_CELLS), (row) =>
        table.textOf(table.sheet.code(row, column)),
      ),
    })),
    rows: table.rows.length,
    leftOut: table.leftOut,
  }));
  const { values, yes, missing, missingCodes } = responses.source;
  return {
    formatVersion: 1,
    files,
    respondents: responses.respondents.length,
    items: items.length,
    responses: responses.count,
    kind: kindOf(responses),
    model: usualModel(responses),
    labels: labels.map((label, index) => ({
      label,
      count: count(index),
      values: [...values[index]],
    })),
    yes,
    dontKnow: dontKnow === undefined ? null : { label: dontKnow, count: count(labels.length) },
    missing,
    missingCodes: [...missingCodes],
    first: firstResponses(responses),
    warnings: [...responses.warnings],
  };
}

/** Two from each, so that both kinds of id can be seen to vary. */
function firstResponses(responses: Responses): InspectResult['first'] {
  const names = responseNames(responses);
  return responses.respondents.slice(0, FIRST_RESPONSES / 2).flatMap((respondent, line) => {
    const given: [item: number, response: string][] = [];
    forEachInLine(responses.byRespondent, line, (item, label, number) =>
      given.push([item, names.at(label) ?? String(number)]),
    );
    const two = given.sort(([a], [b]) => a - b).slice(0, 2);
    return two.map(([item, response]) => ({ respondent, item: responses.items[item], response }));
  });
}
