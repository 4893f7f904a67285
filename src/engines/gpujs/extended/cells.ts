/** The responses regrouped into the cells of kernels/gpujs/extended/cells.ts. All cohorts share them. */
import { columnCellProducts, rowCellLikelihood } from '../../../../kernels/gpujs/extended/cells.js';
import { forEachInLine, type Lines } from '../../../data/responses.js';
import type { PassPlan } from '../runtime/passes.js';
import type { Model } from './state.js';

/** In place of a set of choices: every label. */
export const ALL_LABELS = 0;

/** The cells of all rows, or of all columns. */
export interface Cells {
  readonly pass: PassPlan;
  /** Row or column `l` has the cells from `firsts[l]` up to `firsts[l + 1]`. */
  readonly firsts: Uint32Array;
  readonly labels: Uint32Array;
}

export interface CellLayout {
  /** How many cultures each response is weighed in: all if they are latent, and else one. */
  readonly copies: number;
  /** Cells with the same choices are neighbours. */
  readonly rows: Cells & { readonly choices: Uint32Array };
  /** A column is an item; where groups are known, `item × cultures + group`. */
  readonly columns: Cells;
}

export const ROW_OUTPUTS = 2;
export const COLUMN_OUTPUTS = 4;

export function layOutCells(model: Model): CellLayout {
  const { data, knownCultures, labels } = model;
  const { cultures } = model.specification;
  const kinds = data.byRespondent.labels;
  const columnsPerItem = knownCultures ? cultures : 1;

  // A row's cells are told apart by a tag: choices × kinds + label.
  const rows = new CellList();
  for (let respondent = 0; respondent < data.byRespondent.count; respondent++) {
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      const choices = label < labels && data.choices ? data.choices[item] : ALL_LABELS;
      rows.add(choices * kinds + label, item * columnsPerItem + (knownCultures?.[respondent] ?? 0));
    });
    rows.endLine();
  }
  const rowLines = rows.toLines();
  const rowLabels = Uint32Array.from(rows.tags, (tag) => tag % kinds);

  const columnCount = data.byItem.count * columnsPerItem;
  const cellsOfColumn = Array.from({ length: columnCount }, (): number[] => []);
  for (let cell = 0; cell < rowLines.count; cell++)
    forEachInLine(rowLines, cell, (column) => cellsOfColumn[column].push(cell));
  const columns = new CellList();
  for (const cells of cellsOfColumn) {
    for (const cell of cells) columns.add(rowLabels[cell], cell);
    columns.endLine();
  }
  const columnLines = columns.toLines();

  // So far rows list their columns. A row's cell has one label, and so one cell in each of them.
  const next = rowLines.starts.slice();
  for (let cell = 0; cell < columnLines.count; cell++)
    forEachInLine(columnLines, cell, (rowCell) => (rowLines.others[next[rowCell]++] = cell));

  return {
    copies: cultures / columnsPerItem,
    rows: {
      pass: {
        name: 'rows',
        body: rowCellLikelihood,
        outputs: ROW_OUTPUTS,
        lines: rowLines,
      },
      firsts: Uint32Array.from(rows.firsts),
      labels: rowLabels,
      choices: Uint32Array.from(rows.tags, (tag) => Math.floor(tag / kinds)),
    },
    columns: {
      pass: {
        name: 'columns',
        body: columnCellProducts,
        outputs: COLUMN_OUTPUTS,
        lines: columnLines,
      },
      firsts: Uint32Array.from(columns.firsts),
      labels: Uint32Array.from(columns.tags),
    },
  };
}

/** Gathers each line's responses into cells, in the order of their tags. */
class CellList {
  readonly firsts = [0];
  readonly tags: number[] = [];
  private readonly starts = [0];
  private readonly others: number[] = [];
  private readonly open = new Map<number, number[]>();

  add(tag: number, other: number): void {
    const cell = this.open.get(tag);
    if (cell) cell.push(other);
    else this.open.set(tag, [other]);
  }

  endLine(): void {
    for (const [tag, cell] of [...this.open].sort(([first], [second]) => first - second)) {
      for (const other of cell) this.others.push(other);
      this.starts.push(this.others.length);
      this.tags.push(tag);
    }
    this.firsts.push(this.tags.length);
    this.open.clear();
  }

  toLines(): Lines {
    const [starts, others] = [Uint32Array.from(this.starts), Uint32Array.from(this.others)];
    return { count: this.tags.length, labels: 1, starts, others };
  }
}
