/** Records or lists as the rows of a sheet: from JSON, from Parquet, or from a program. */
import { InputError } from '../../platform/errors.js';
import { isRecord } from '../../platform/option-rules.js';
import { unnest } from './nested.js';
import { cellText, cleanText, type Dictionary, Sheet } from './sheet.js';

const DEEPEST_NESTING = 4;
const MOST_KEYS = 100_000;

export function sheetOfRecords(records: readonly unknown[], dictionary: Dictionary): Sheet {
  const sheet = new Sheet({ name: 'The data', format: 'records' }, dictionary, 'record');
  const writer = new RecordWriter(sheet);
  for (const record of records) writer.add(record);
  writer.finish();
  return sheet;
}

/** Adds lists to a sheet as they are, and records under a column for each key. */
export class RecordWriter {
  private readonly columns = new Map<string, number>();
  private kind: 'list' | 'object' | undefined;
  private count = 0;

  /** @param first The key that is to be the first column. */
  constructor(
    private readonly sheet: Sheet,
    first?: string,
  ) {
    if (first !== undefined) this.column(first);
  }

  add(record: unknown): void {
    const { sheet } = this;
    const number = ++this.count;
    this.kind ??= Array.isArray(record) ? 'list' : 'object';
    if (this.kind === 'list' && Array.isArray(record)) sheet.addRow(record.map(cellText), number);
    else if (this.kind === 'object' && isRecord(record))
      for (const row of unnest(record)) sheet.addRow(this.spread(row, [], '', 1), number);
    else
      throw new InputError(
        `${sheet.file.name}, record ${number}: the records must be all objects or all lists.`,
      );
  }

  finish(): void {
    if (this.kind !== 'object') return;
    this.sheet.names = [...this.columns.keys()].map(cleanText);
    this.sheet.ragged = true;
  }

  /** Nested keys become columns such as `Answer.label`. */
  private spread(record: object, cells: string[], prefix: string, depth: number): string[] {
    for (const [key, value] of Object.entries(record)) {
      if (isRecord(value) && !(value instanceof Date) && depth < DEEPEST_NESTING)
        this.spread(value, cells, `${prefix}${key}.`, depth + 1);
      else cells[this.column(prefix + key)] = cellText(value);
    }
    return cells;
  }

  private column(key: string): number {
    const column = this.columns.get(key) ?? this.columns.size;
    if (column === MOST_KEYS)
      throw new InputError(
        `${this.sheet.file.name} has over 100,000 different keys. Write a record for each response.`,
      );
    if (column === this.columns.size) this.columns.set(key, column);
    return column;
  }
}
