/** A report's text and tables as LaTeX. The tables need the packages booktabs and longtable. */
import { withoutIsolates } from '../findings/wording/direction.js';
import { textOf, type Block, type Captioned, type Grid } from './document.js';

const COMMANDS: Readonly<Record<string, string>> = {
  ...{ '\\': '\\textbackslash{}', '~': '\\textasciitilde{}', '^': '\\textasciicircum{}' },
  ...{ '<': '$<$', '>': '$>$', '|': '$|$', '[': '{[}', '*': '{*}', '\u00a0': '~' },
  ...{ '“': '``', '”': "''", '‘': '`', '’': "'", '–': '--', '—': '---', '…': '\\ldots{}' },
  ...{ '−': '$-$', '±': '$\\pm$', '×': '$\\times$', '²': '$^2$', '≥': '$\\geq$', '≤': '$\\leq$' },
  ...{
    '½': '$1/2$',
    '·': '$\\cdot$',
    α: '$\\alpha$',
    θ: '$\\theta$',
    σ: '$\\sigma$',
    χ: '$\\chi$',
  },
};

/** A column with a longer text than this wraps. */
const LONGEST_LINE = 45;
/** A table with more is set small. */
const MOST_COLUMNS = 6;

/** No text can become a command. */
export function latexText(text: string): string {
  return withoutIsolates(text)
    .replace(/\p{Cc}+/gu, ' ')
    .replace(/[^a-z\d ]/giu, (sign, at: number, whole: string) => {
      // Two hyphens, as in a flag, would become a dash.
      if (whole.startsWith('--', at)) return '-{}';
      return COMMANDS[sign] ?? ('#$%&_{}'.includes(sign) ? `\\${sign}` : sign);
    });
}

export function latexTable({ title, guide }: Captioned, { columns, rows }: Grid): string {
  const isWide = columns.length > MOST_COLUMNS;
  const alignments = columns.map(({ isNumeric }, at) => {
    if (isNumeric) return 'r';
    return rows.some((cells) => textOf(cells[at]).length > LONGEST_LINE)
      ? `p{${isWide ? 0.15 : 0.35}\\linewidth}`
      : 'l';
  });
  const line = (texts: readonly string[]): string => `${texts.map(latexText).join(' & ')} \\\\`;
  return [
    '% \\usepackage{booktabs,longtable}',
    isWide ? '{\\scriptsize\\setlength{\\tabcolsep}{3pt}' : '{',
    `\\begin{longtable}{${alignments.join('')}}`,
    `\\caption{${latexText(`${title}. ${guide}`.trim())}} \\\\`,
    '\\toprule',
    line(columns.map((column) => column.title)),
    '\\midrule',
    ...rows.map((cells) => line(cells.map(textOf))),
    '\\bottomrule',
    '\\end{longtable}}',
  ].join('\n');
}

/** For `\input`. Figures are left out. */
export function renderLatex(blocks: readonly Block[]): string {
  const parts = blocks.flatMap((block) => {
    if (block.kind === 'table') return latexTable(block, block.grid);
    if (block.kind !== 'references') return block.kind === 'figure' ? [] : latexText(block.text);
    return block.works.map(
      ({ head, journal, place }) =>
        `\\noindent ${latexText(head)} \\emph{${latexText(journal)}}, ${latexText(place)}.`,
    );
  });
  return `${parts.join('\n\n')}\n`;
}
