/** The form of what a reader asks first. The terminal and the report each lay it out. */

export interface Finding {
  readonly question: string;
  /** The answer in a few words, and then the reasons for it. */
  readonly answer: string;
  readonly detail: string;
  /** What to run next. */
  readonly command?: string | null;
  /** What a reader needs only the first time. `--quiet` leaves it out. */
  readonly explanation?: string;
  /** The reader should look into this before using the estimates. */
  readonly isConcern?: boolean;
}
