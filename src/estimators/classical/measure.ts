/** Compares one respondent with all the earlier ones. */
export interface Measure {
  /** By the other respondent. */
  readonly shared: Int32Array;
  /** Rows must come in turn. */
  compare(row: number): void;
  valueOf(other: number): number;
}
