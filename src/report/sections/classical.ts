/** Classical consensus analysis on a page: by itself, or beside a fit. */
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import { isInformal, type AnyConsensus } from '../../findings/consensus/result.js';
import type { ModelFit } from '../../findings/fit.js';
import { rated } from '../../findings/ratings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { dataSize, sentences } from '../../findings/wording/phrases.js';
import { correlation } from '../../math/vectors.js';
import type { Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { textColumn } from '../columns.js';
import { figure, paragraph, type Block, type Report } from '../document.js';
import * as listings from '../listings/consensus.js';
import { titleOf } from './captions.js';
import { withReferences } from './references.js';
import { table } from './table.js';

const AGREEMENTS = {
  covariance: 'the covariance method (Batchelder & Romney, 1988)',
  matches: 'the match method, corrected for guessing (Romney et al., 1986)',
  correlation: 'the informal model (Romney et al., 1987)',
};

/** For a methods paragraph. */
export function classicalText({
  method,
  ratio,
  meanCompetence,
  negativeCompetences,
}: AnyConsensus): string {
  const gave = ratio === null ? 'no second factor' : `an eigenvalue ratio of ${fixed(ratio, 2)}`;
  return `Classical consensus analysis by ${AGREEMENTS[method]}, with minimum-residual factors, gave ${gave}, a mean competence of ${fixed(meanCompetence, 2)}, and ${negativeCompetences > 0 ? counted(negativeCompetences, 'negative competence') : 'no negative competence'}.`;
}

export function consensusReport(result: AnyConsensus, release: string): Report {
  const text = sentences(
    `We analysed ${dataSize(result.data)}.`,
    classicalText(result),
    `We used ${release}.`,
  );
  const key = isInformal(result)
    ? table(listings.weightedValuesListing(result.items, result.data))
    : table(listings.weightedKeyListing(result.items));
  return {
    title: titleOf('Classical consensus analysis', result.data),
    subtitle: `${dataSize(result.data)}.`,
    findings: [{ question: 'Is there a consensus?', answer: '', detail: result.verdict }],
    warnings: result.warnings.map(({ message }) => message),
    sections: [
      { title: 'Agreement', blocks: [factsTable(result), ...loadingsFigure(result, [])] },
      { title: 'Respondents', blocks: [table(listings.competencesListing(result))] },
      { title: 'Items', blocks: [key] },
      { title: 'Methods', blocks: withReferences(text) },
    ],
  };
}

export function classicalBlocks({ result, classical }: ModelFit): Block[] {
  if (classical === undefined) return [];
  if (classical === null)
    return [
      paragraph(
        'It is left out for groups, “don’t know”, and data that are very small, large or sparse. The command “condorcet consensus” gives the eigenvalue ratio, or says why it cannot.',
      ),
    ];
  const points = classical.respondents.flatMap(({ id, competence }, at): Point[] => {
    const ability = result.respondents[at].ability?.mean;
    return competence === null || ability === undefined
      ? []
      : [[competence, ability, isolated(id)]];
  });
  const alike = correlation(
    points.map(([x]) => x),
    points.map(([, y]) => y),
  );
  const same = classical.items.filter(
    ({ answer }, at) => answer === result.items[at].answer,
  ).length;
  const own = rated(result);
  const values = isInformal(classical) ? classical.items.map(({ value }) => value ?? NaN) : [];
  // A rank is lower where the truth is higher.
  const likeness =
    own &&
    Math.abs(
      correlation(
        values,
        own.items.map(({ truth }) => truth.mean),
      ),
    );
  const keys =
    likeness !== null
      ? likeness > 0 && `Its values correlate ${fixed(likeness, 3)} with the model’s.`
      : `Its key has the model’s answer for ${grouped(same)} of ${counted(result.items.length, 'item')}.`;
  const isCompared = result.cultures === null;
  return [
    paragraph(
      sentences(
        classical.verdict,
        isCompared && keys,
        isCompared &&
          Number.isFinite(alike) &&
          `Its competences correlate ${fixed(alike, 2)} with the abilities.`,
      ),
    ),
    factsTable(classical),
    ...loadingsFigure(classical, points.length > 0 ? [scatter('Ability', points)] : []),
  ];
}

function factsTable(result: AnyConsensus): Block {
  return table<[title: string, value: string]>({
    title: 'The classical figures',
    guide: listings.EIGENVALUES_MEANING,
    rows: listings.consensusFacts(result).filter(([, value]) => value !== ''),
    columns: [
      textColumn('Quantity', ([title]) => title),
      textColumn('Value', ([, value]) => value),
    ],
  });
}

function loadingsFigure({ respondents }: AnyConsensus, others: readonly Panel[]): Block[] {
  const points = respondents.flatMap(({ id, competence, secondFactor }): Point[] =>
    competence === null || secondFactor === null ? [] : [[competence, secondFactor, isolated(id)]],
  );
  const panels = [...(points.length > 0 ? [scatter('Second factor', points)] : []), ...others];
  const guide =
    'Each dot is a respondent. Clusters that the second factor sets apart may be cultures.';
  return panels.length > 0
    ? [figure('The classical competences', guide, { panels, mostWidth: 480 * panels.length })]
    : [];
}

function scatter(label: string, points: readonly Point[]): Panel {
  return {
    x: { label: 'Competence' },
    y: { label },
    layers: [{ mark: 'dot', colour: COLOURS.main, points }],
  };
}
