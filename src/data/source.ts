/** What was read, and how. It holds names of columns, but no cell of a column that wasn't used. */
export interface Source {
  readonly files: readonly SourceFile[];
  /** For each label, the values that were read as it, commonest first. */
  readonly values: readonly (readonly string[])[];
  /** The label that counts as Yes; `null` for multiple choice. */
  readonly yes: string | null;
  /** The key that marked the responses, if one did. */
  readonly key?: string;
  /** Cells that were blank or held a code for a missing response. */
  readonly missing: number;
  /** The codes given with `--missing`, and those found far from the labels. */
  readonly missingCodes: readonly string[];
}

export type SourceFile = FileFormat & FileLayout;

export interface FileFormat {
  /** The path as given, or "standard input". */
  readonly name: string;
  readonly format: 'text' | 'json' | 'xlsx' | 'parquet' | 'spss' | 'dl' | 'records';
  readonly encoding: string | null;
  readonly separator: string | null;
  readonly sheet: string | null;
}

export interface FileLayout {
  readonly layout: 'wide' | 'transposed' | 'long';
  readonly header: 'none' | 'names' | 'names-and-texts' | 'qualtrics' | 'surveymonkey';
  /**
   * The columns that gave the respondents' ids, the items' ids, the responses and the groups, by name, or by
   * position where they have none. `null` where there is no one such column, as in wide files.
   */
  readonly columns: {
    readonly respondent: string | null;
    readonly item: string | null;
    readonly response: string | null;
    readonly group: string | null;
  };
  readonly ignoredColumns: readonly string[];
  /** Rows of data that were read. */
  readonly rows: number;
  /** Rows of data that were left out. */
  readonly filteredRows: number;
  /** Why, if any were. */
  readonly leftOut?: readonly RowsLeftOut[];
}

export interface RowsLeftOut {
  readonly count: number;
  readonly reason: string;
}
