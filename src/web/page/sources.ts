/** The ways to give the page its responses. */
import { button, element } from '../../report/page/elements.js';
import type { Options } from '../contract.js';
import { field, filePicker, part } from './controls.js';

/** What the build puts into the page: the text of each file in `examples` that it offers. */
declare const EXAMPLE_FILES: Readonly<Record<string, string>>;

export interface SourceListener {
  readonly onResponses: (files: File[], reading?: Options, model?: string) => void;
  readonly onSavedRun: (files: File[]) => void;
  readonly simulate: (name: string, options: Options) => Promise<File>;
}

const FILES = { 'nature.csv': 'a yes/no quiz', 'two-camps.csv': 'two camps' };

const SIMULATED = [
  [
    'five-point ratings',
    'ratings.csv',
    { model: 'ltrm', labels: 5, respondents: 25, items: 30 },
    { ordinal: true },
  ],
  [
    'a scored test',
    'scores.csv',
    { model: '2pl', respondents: 400, items: 20 },
    { layout: 'wide' },
  ],
] as const;

export function offerSources({ onResponses, onSavedRun, simulate }: SourceListener): void {
  const paste = (text: string): void => {
    if (text.trim() !== '') onResponses([new File([text], 'pasted.tsv')]);
  };
  const cells = element('textarea', { name: 'cells', rows: 2, spellcheck: 'false' });
  cells.addEventListener('change', () => {
    paste(cells.value);
  });
  document.addEventListener('paste', (event) => {
    if (event.target instanceof HTMLInputElement) return;
    // Left to the browser, the box would report a change at the next click, and undo that click.
    event.preventDefault();
    paste((cells.value = event.clipboardData?.getData('text/plain') ?? ''));
  });
  // A file that is dropped anywhere else would take the page's place.
  document.addEventListener('dragover', (event) => {
    event.preventDefault();
  });
  document.addEventListener('drop', (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    // One that is dropped on the field for a key is the key.
    if (files.length === 0 || (event.target as Element).matches('[type=file]')) return;
    event.preventDefault();
    const isSavedRun = /^run ?(\(\d+\))?\.zip$/.test(files[0].name);
    (isSavedRun ? onSavedRun : onResponses)(files);
  });

  const examples = [
    ...Object.entries(FILES).map(([name, label]) =>
      button(label, () => {
        onResponses([new File([EXAMPLE_FILES[name]], name)]);
      }),
    ),
    ...SIMULATED.map(([label, name, options, reading]) =>
      button(label, () => {
        void simulate(name, { ...options, seed: 1 }).then((file) => {
          onResponses([file], reading, options.model);
        });
      }),
    ),
  ];
  part('sources').append(
    element(
      'div',
      { class: 'drop' },
      element(
        'p',
        {},
        'Drop a file here, or ',
        filePicker('responses', 'choose one', { multiple: '' }, onResponses),
      ),
      element(
        'small',
        {},
        'CSV, Excel, JSON, Parquet, SPSS, or a survey or labelling tool’s export',
      ),
    ),
    field('Or paste cells from a spreadsheet', cells),
    element('p', { class: 'tools' }, 'Simulated examples:', ...examples),
    element(
      'p',
      { class: 'tools' },
      'Open a saved run:',
      filePicker('run-archive', 'a zip archive', { accept: '.zip' }, onSavedRun),
      filePicker('run-folder', 'a folder', { webkitdirectory: '' }, onSavedRun),
    ),
  );
}
