/** One way to read a table: its layout, and a role with a reason for each column. */
import type { Warning } from '../../platform/errors.js';
import type { ReadOptions } from '../options.js';
import type { FileLayout } from '../source.js';
import type { Census } from '../tables/census.js';
import type { Table } from '../tables/table.js';
import type { Tool } from '../tables/tools.js';
import type { TraitColumn } from '../traits.js';

/**
 * `respondent` and `item` hold ids. An `answer` is a true answer or a majority; a `detail` belongs
 * to a question; a `trait` describes the respondent; `metadata` is a tool's own; and `other` is all the rest.
 */
export type Role =
  | 'respondent'
  | 'item'
  | 'response'
  | 'group'
  | 'trait'
  | 'count'
  | 'answer'
  | 'detail'
  | 'metadata'
  | 'other';

/** All that a reading is decided from. */
export interface Evidence {
  readonly table: Table;
  readonly census: Census;
  readonly tool: Tool | undefined;
  /** The columns that `--where` used. */
  readonly filters: readonly number[];
  readonly group: number | null;
  readonly traits: readonly TraitColumn[];
  readonly options: ReadOptions;
}

export interface Reading {
  readonly layout: FileLayout['layout'];
  /** The reason for the layout. */
  readonly why: string;
  /** In a long table without a column for the respondent or the item, the file's name is its id. */
  readonly roles: Roles;
  /** The responses that are checkboxes, ticked with the option's own text. */
  readonly ticked?: ReadonlySet<number>;
  readonly warnings?: readonly Warning[];
}

/** Rules run from the surest to the weakest, so the first claim on a column stands. */
export class Roles {
  private readonly claims = new Map<number, { readonly role: Role; readonly reason: string }>();

  constructor(private readonly width: number) {}

  claim(
    columns: readonly number[],
    role: Role,
    reason: string | ((column: number) => string),
  ): void {
    for (const column of columns)
      if (!this.claims.has(column))
        this.claims.set(column, {
          role,
          reason: typeof reason === 'string' ? reason : reason(column),
        });
  }

  /** The columns that have no role yet. */
  open(test: (column: number) => boolean = () => true): number[] {
    const all = Array.from({ length: this.width }, (_, column) => column);
    return all.filter((column) => !this.claims.has(column) && test(column));
  }

  has(column: number): boolean {
    return this.claims.has(column);
  }

  /** In the order in which they were claimed. */
  columns(role: Role): number[] {
    return [...this.claims].filter(([, claim]) => claim.role === role).map(([column]) => column);
  }

  of(column: number): { readonly role: Role; readonly reason: string } {
    return this.claims.get(column) ?? { role: 'other', reason: 'nothing here needs it' };
  }
}
