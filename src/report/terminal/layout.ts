/** Findings and listings as a terminal has them. */
import type { Finding } from '../../findings/wording/finding.js';
import { sentences } from '../../findings/wording/phrases.js';
import type { Column, Listing } from '../columns.js';
import { heading, note, paragraph, table, type Block } from './page.js';
import { hiddenRows } from './wording.js';

/** The first `most` rows, and the number of the rest. */
export function cutTable<Row>(
  { rows, columns }: Pick<Listing<Row>, 'rows' | 'columns'>,
  most = Infinity,
): Block[] {
  if (rows.length === 0) return [];
  const rest = rows.length > most ? [paragraph(hiddenRows(rows.length - most))] : [];
  return [table(rows.slice(0, most), columns), ...rest];
}

export function listingBlocks<Row>(listing: Omit<Listing<Row>, 'title'>, most?: number): Block[] {
  return listing.rows.length === 0 ? [] : [...cutTable(listing, most), note(listing.guide)];
}

export function listingSection<Row>(listing: Listing<Row>, most?: number): Block[] {
  return [heading(listing.title), ...listingBlocks(listing, most)];
}

/**
 * @param evidence Comes between the answer and its explanation.
 * @param title Default: the question.
 */
export function findingSection(
  { question, answer, detail, explanation }: Finding,
  evidence: readonly Block[],
  title?: string,
): Block[] {
  return [
    heading(title ?? question),
    paragraph(sentences(title && question, answer, detail)),
    ...evidence,
    ...(explanation ? [note(explanation)] : []),
  ];
}

export function meanOnly<Row>(column: Column<Row>): Column<Row> {
  return column.apart?.[0] ?? column;
}
