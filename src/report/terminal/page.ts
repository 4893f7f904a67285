/** Lays out a summary. All text passes through here, so no section need think of widths or escapes. */
import { withoutIsolates } from '../../findings/wording/direction.js';
import type { Column } from '../columns.js';
import { textOf } from '../document.js';
import { printable } from './printable.js';
import { shortenApart, widthOf, wrap } from './width.js';

export type Block =
  /** A `note` explains; `--quiet` leaves it out. */
  | { readonly kind: 'heading' | 'paragraph' | 'note' | 'command'; readonly text: string }
  | { readonly kind: 'facts'; readonly facts: readonly Fact[] }
  | { readonly kind: 'table'; readonly columns: readonly FilledColumn[] };

export type Fact = readonly [name: string, text: string];

interface FilledColumn {
  readonly isFigure: boolean;
  readonly title: string;
  readonly cells: readonly string[];
}

export interface Style {
  readonly width: number;
  readonly bold: boolean;
}

const NARROWEST_PAGE = 80;
const WIDEST_PAGE = 100;
const INDENT = '  ';
const GAP = '  ';
/** A longer title over figures is wrapped. */
const WIDEST_TITLE = 18;

export const heading = (text: string): Block => ({ kind: 'heading', text });
export const paragraph = (text: string): Block => ({ kind: 'paragraph', text });
export const note = (text: string): Block => ({ kind: 'note', text });
/** It stays on one line, however long, so that it can be pasted. */
export const command = (text: string): Block => ({ kind: 'command', text });

/** Facts with nothing to say are left out. */
export function facts(...all: Fact[]): Block {
  return { kind: 'facts', facts: all.filter(([, text]) => text !== '') };
}

/** Columns with nothing in them are left out. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): Block {
  const filled = columns
    .flatMap((column) => column.apart ?? column)
    .map(({ title, isFigure = false, cell }) => ({
      title,
      isFigure,
      cells: rows.map((row) => textOf(cell(row))),
    }));
  return { kind: 'table', columns: filled.filter(({ cells }) => cells.some(Boolean)) };
}

/** Of a stream. The package's declarations must not need those of Node.js. */
interface Screen {
  readonly isTTY: boolean;
  readonly columns: number;
  hasColors(): boolean;
}

export function styleFor(stream: Screen): Style {
  if (!stream.isTTY) return { width: NARROWEST_PAGE, bold: false };
  const width = Math.min(Math.max(stream.columns, NARROWEST_PAGE), WIDEST_PAGE);
  return { width, bold: stream.hasColors() };
}

export function renderPage(blocks: readonly Block[], style: Style): string {
  const lines = blocks.flatMap((block, index) => {
    const needsSpace = index > 0 && blocks[index - 1].kind !== 'heading';
    return [...(needsSpace ? [''] : []), ...renderBlock(block, style)];
  });
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

function renderBlock(block: Block, { width, bold }: Style): string[] {
  if (block.kind === 'heading')
    return [bold ? `\u001b[1m${plain(block.text)}\u001b[22m` : plain(block.text)];
  if (block.kind === 'command') return [INDENT + printable(block.text)];
  const room = width - INDENT.length;
  const lines =
    block.kind === 'facts'
      ? renderFacts(block.facts, room)
      : block.kind === 'table'
        ? renderTable(block.columns, room)
        : wrap(plain(block.text), room);
  return lines.map((line) => INDENT + line);
}

function renderFacts(all: readonly Fact[], room: number): string[] {
  const margin = Math.max(...all.map(([name]) => widthOf(plain(name)))) + GAP.length;
  return all.flatMap(([name, text]) =>
    wrap(plain(text), room - margin).map(
      (line, index) => pad(index === 0 ? plain(name) : '', margin, false) + line,
    ),
  );
}

function renderTable(columns: readonly FilledColumn[], room: number): string[] {
  const titles = columns.map(({ title, isFigure }) =>
    isFigure ? wrap(plain(title), WIDEST_TITLE) : [plain(title)],
  );
  const depth = Math.max(...titles.map(({ length }) => length));
  const texts = columns.map(({ cells }, column) => [
    ...new Array<string>(depth - titles[column].length).fill(''),
    ...titles[column],
    ...cells.map(plain),
  ]);
  const widths = texts.map((cells) => Math.max(...cells.map(widthOf)));

  // The widest columns of text give way, until the table fits.
  const total = (widest: number): number =>
    widths.reduce(
      (sum, width, column) => sum + (columns[column].isFigure ? width : Math.min(width, widest)),
      GAP.length * (widths.length - 1),
    );
  let widest = room;
  while (widest > 1 && total(widest) > room) widest--;

  const padded = columns.map(({ isFigure }, column) => {
    const width = isFigure ? widths[column] : Math.min(widths[column], widest);
    return shortenApart(texts[column], width).map((text) => pad(text, width, isFigure));
  });
  return (padded.at(0) ?? []).map((_, row) => padded.map((cells) => cells[row]).join(GAP));
}

function pad(text: string, width: number, toTheRight: boolean): string {
  const spaces = ' '.repeat(width - widthOf(text));
  return toTheRight ? spaces + text : text + spaces;
}

/** Findings come with a page's marks of direction and unbroken spaces, which a terminal lacks. */
function plain(text: string): string {
  return printable(withoutIsolates(text).replaceAll('\u00a0', ' '));
}
