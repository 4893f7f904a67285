/** A report as one file. Its text and the first rows of its tables can be read without its script. */
import { isolated } from '../findings/wording/direction.js';
import type { Finding } from '../findings/wording/finding.js';
import { sentences } from '../findings/wording/phrases.js';
import { readTextAsset } from '../platform/assets.js';
import { sha256 } from '../platform/disk.js';
import type { Block, Captioned, Grid, Report } from './document.js';
import { directionOf, restOf, rowsMarkup } from './grid.js';
import { drawable, embeddedJson, markup, Markup } from './markup.js';

/** What `scripts/build-page.js` makes of `page/`. */
const BUNDLE = 'dist/src/report/bundle';

/** Of each table, for a reader without the script. */
const WRITTEN_ROWS = 120;

type Counts = Record<'Figure' | 'Table', number>;

export function renderReport(report: Report): string {
  const [script, style] = ['js', 'css'].map((kind) => readTextAsset(`${BUNDLE}.${kind}`));
  const sections = report.sections
    .filter(({ blocks }) => blocks.length > 0)
    .map((section) => ({ ...section, id: section.title.toLowerCase().replace(/\W+/g, '-') }));
  const counts = { Figure: 0, Table: 0 };
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policyFor(script))}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${report.title}</title>
<style>${new Markup(style)}</style>
</head>
<body>
<header><h1>${report.title}</h1><p>${report.subtitle}</p></header>
<nav aria-label="Contents"><a href="#findings">Findings</a>${sections.map(({ id, title }) => markup` <a href="#${id}">${title}</a>`)}</nav>
<main>
<section id="findings"><h2>Findings</h2>
<dl>${report.findings.map(finding)}</dl>
${report.warnings.map((warning) => markup`<p class="warning"><strong>Warning.</strong> ${withFlags(withIsolates(warning))}</p>\n`)}
<noscript><p class="warning">The figures and the downloads need JavaScript, which is off.</p></noscript>
</section>
${sections.map(({ id, title, blocks }) => markup`<section id="${id}"><h2>${title}</h2>\n${blocks.map((each) => block(each, counts))}</section>\n`)}
</main>
<script>${new Markup(script)}</script>
</body>
</html>
`.source;
}

/** Nothing may be fetched or sent, and no script may run but this one. */
function policyFor(script: string): string {
  const digest = sha256(new TextEncoder().encode(script)).replace(/../g, (byte) =>
    String.fromCharCode(parseInt(byte, 16)),
  );
  return [
    "default-src 'none'",
    `script-src 'sha256-${btoa(digest)}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

function finding({ question, answer, detail, explanation, command, isConcern }: Finding): Markup {
  const next = command ? markup`<div class="passage"><p class="command">${command}</p></div>` : '';
  return markup`<div class="${isConcern ? 'concern' : ''}"><dt>${question}</dt><dd><strong>${answer}</strong> ${withFlags(sentences(detail, explanation))}${next}</dd></div>\n`;
}

/** A warning is worded for a terminal, and has the user's texts in straight quotes. */
function withIsolates(text: string): string {
  return text.replace(/"([^"]*)"/g, (_, quoted: string) => `"${isolated(quoted)}"`);
}

/** A flag such as `--draws` is set as code, and not broken at its hyphens. */
function withFlags(text: string): Markup[] {
  return text
    .split(/(?<= )(--[a-z][a-z-]{1,20}(?: [\d.]{0,9}\d)?)/)
    .map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : markup`${part}`));
}

function block(content: Block, counts: Counts): Markup {
  switch (content.kind) {
    case 'paragraph':
      return markup`<p>${withFlags(content.text)}</p>\n`;
    case 'prose':
      return markup`<div class="passage"><p>${content.text}</p></div>\n`;
    case 'code':
      return markup`<div class="passage"><pre>${withFlags(content.text)}</pre></div>\n`;
    case 'references':
      return markup`<div class="passage"><ul class="references">${content.works.map(
        ({ head, journal, place }) => markup`<li>${head} <i>${journal}</i>, ${place}.</li>\n`,
      )}</ul></div>\n`;
    case 'figure':
      return markup`<figure class="chart">${caption('Figure', content, counts)}<script type="application/json">${embeddedJson(content.chart, drawable)}</script></figure>\n`;
    case 'table':
      return markup`<figure class="table">${caption('Table', content, counts)}${tableOf(content.grid)}<script type="application/json">${embeddedJson(content.grid)}</script></figure>\n`;
  }
}

function caption(kind: keyof Counts, { title, guide }: Captioned, counts: Counts): Markup {
  return markup`<figcaption><b><span>${kind} ${++counts[kind]}.</span> ${title}</b> ${guide}</figcaption>`;
}

function tableOf(grid: Grid): Markup {
  const head = grid.columns.map(
    ({ title, isNumeric }) =>
      markup`<th scope="col" class="${isNumeric ? 'number' : 'text'}"${directionOf(title)}>${title}</th>`,
  );
  const rows = grid.rows.slice(0, WRITTEN_ROWS);
  return markup`<p class="rest">${restOf(grid, rows.length)}</p><div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>\n${rowsMarkup(grid, rows)}</tbody></table></div>`;
}
