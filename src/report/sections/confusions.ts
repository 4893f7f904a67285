/** The Dawid-Skene model's key, confusion matrices and respondents. */
import { grouped } from '../../data/phrases.js';
import { responseNames } from '../../data/responses.js';
import {
  ABILITY_MEANING,
  confusionFinding,
  mistakesOf,
  pooledConfusions,
  withoutConfusions,
  type ConfusionResult,
} from '../../findings/confusions.js';
import type { Fit } from '../../findings/fit.js';
import { sentences } from '../../findings/wording/phrases.js';
import { figure, paragraph, type Block } from '../document.js';
import { mistakesListing } from '../listings/confusions.js';
import {
  MATRIX_LEGEND,
  matrixPanel,
  mosaicPanel,
  type Labels,
  type Matrix,
} from '../panels/matrices.js';
import { estimateSections } from './estimates.js';
import type { OwnSections } from './fit-report.js';
import { table } from './table.js';

/** Named panels, and the cells that they and the mosaic may hold. respondents.csv has them all. */
const MOST = { panels: 24, panelCells: 2400, matrices: 1200, mosaicCells: 24_000 };

const READING =
  'Rows are true labels, and columns the labels given, so mistakes lie off the diagonal.';

export const confusionSections: OwnSections = (subject) => {
  const fit = subject as Fit<ConfusionResult>;
  const [key, ...rest] = estimateSections(withoutConfusions(fit));
  return [key, { title: 'Confused labels', blocks: confusionBlocks(fit) }, ...rest];
};

function confusionBlocks(fit: Fit<ConfusionResult>): Block[] {
  const labels = { truths: fit.data.labels, given: responseNames(fit.data) };
  const mistakes = mistakesOf(fit);
  const { answer, detail } = confusionFinding(mistakes);
  const chances = pooledConfusions(fit).map((row) => row.map(({ share }) => share));
  return [
    paragraph(sentences(answer, detail, ABILITY_MEANING)),
    figure('All respondents together', READING, {
      panels: [{ ...matrixPanel({ name: 'Everyone', chances }, labels), title: undefined }],
      legend: MATRIX_LEGEND,
      mostWidth: Math.max(420, 160 + 24 * labels.given.length),
    }),
    ...(mistakes.length > 0 ? [table(mistakesListing(fit.result, mistakes))] : []),
    ...respondentFigures(fit.result, labels),
  ];
}

function respondentFigures({ respondents }: ConfusionResult, labels: Labels): Block[] {
  const cells = labels.truths.length * labels.given.length;
  const busiest = (most: number): Matrix[] =>
    respondents
      .toSorted((first, second) => second.responses - first.responses)
      .slice(0, Math.floor(most))
      .sort((first, second) => (second.ability?.mean ?? 0) - (first.ability?.mean ?? 0))
      .map(({ id, confusion }) => ({
        name: id,
        chances: labels.truths.map((truth) =>
          labels.given.map((given) => confusion[truth][given].mean),
        ),
      }));
  const whose = ({ length }: readonly Matrix[]): string =>
    length < respondents.length ? `The ${grouped(length)} busiest respondents` : 'Each respondent';
  const named = busiest(Math.min(MOST.panels, MOST.panelCells / cells));
  const all = busiest(Math.min(MOST.matrices, MOST.mosaicCells / cells));

  const panels = figure(`${whose(named)}, ablest first`, READING, {
    panels: named.map((matrix) => matrixPanel(matrix, labels)),
    legend: MATRIX_LEGEND,
    columns: labels.given.length > 8 ? 3 : 6,
  });
  if (all.length === named.length) return [panels];
  const guide = sentences(
    'The ablest come first. Point at a cell for its name and value.',
    'A respondent with few responses looks like the prior.',
    all.length < respondents.length && 'The run’s respondents.csv has every matrix.',
  );
  const mosaic = { panels: [mosaicPanel(all, labels)], legend: MATRIX_LEGEND };
  return [panels, figure(`${whose(all)}, at a glance`, guide, mosaic)];
}
