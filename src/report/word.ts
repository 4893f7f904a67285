/** A report's text and tables as a Word document (ECMA-376). Figures are left out. */
import { strToU8, zipSync } from 'fflate';
import { textOf, type Block, type Table } from './document.js';
import { markup, type Markup } from './markup.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';

const PARTS = {
  '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
  '_rels/.rels': `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="main" Type="${SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
};

export function renderWord(blocks: readonly Block[]): Uint8Array {
  const body = blocks.flatMap((block) => {
    if (block.kind === 'table') return tableOf(block);
    if (block.kind !== 'references')
      return block.kind === 'figure' ? [] : paragraph([run(block.text)]);
    return block.works.map(({ head, journal, place }) =>
      paragraph([run(`${head} `), run(journal, 'i'), run(`, ${place}.`)]),
    );
  });
  const document = markup`<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`;
  const parts = Object.entries({ ...PARTS, 'word/document.xml': document.source }).map(
    ([name, xml]) => [name, strToU8(`<?xml version="1.0" encoding="UTF-8"?>\n${xml}`)] as const,
  );
  // With no time in it, the same run gives the same file.
  return zipSync(Object.fromEntries(parts), { mtime: '2000-01-01T12:00' });
}

function run(text: string, style?: 'b' | 'i'): Markup {
  return markup`<w:r>${style ? markup`<w:rPr><w:${style}/></w:rPr>` : ''}<w:t xml:space="preserve">${text}</w:t></w:r>`;
}

function paragraph(runs: readonly Markup[], side = 'left', gap = 160): Markup {
  return markup`<w:p><w:pPr><w:spacing w:before="40" w:after="${gap}"/><w:jc w:val="${side}"/></w:pPr>${runs}</w:p>`;
}

/** With rules above, below and under the head, as journals ask. */
function tableOf({ title, guide, grid: { columns, rows } }: Table): Markup[] {
  const rule = (edge: string): Markup => markup`<w:${edge} w:val="single" w:sz="6"/>`;
  const row = (texts: readonly string[], isHead = false): Markup =>
    markup`<w:tr>${texts.map(
      (text, at) =>
        markup`<w:tc>${isHead ? markup`<w:tcPr><w:tcBorders>${rule('bottom')}</w:tcBorders></w:tcPr>` : ''}${paragraph([run(text)], columns[at].isNumeric ? 'right' : 'left', 40)}</w:tc>`,
    )}</w:tr>`;
  const margins = ['left', 'right'].map((edge) => markup`<w:${edge} w:w="100" w:type="dxa"/>`);
  const head = row(
    columns.map((column) => column.title),
    true,
  );
  return [
    paragraph([run(title, 'b')]),
    markup`<w:tbl><w:tblPr><w:tblW w:w="0" w:type="auto"/><w:tblBorders>${['top', 'bottom'].map(rule)}</w:tblBorders><w:tblCellMar>${margins}</w:tblCellMar></w:tblPr><w:tblGrid>${columns.map(() => markup`<w:gridCol/>`)}</w:tblGrid>${head}${rows.map((cells) => row(cells.map(textOf)))}</w:tbl>`,
    paragraph(guide ? [run('Note. ', 'i'), run(guide)] : []),
  ];
}
