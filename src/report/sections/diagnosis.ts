/** The map of respondents by skills, the skills, and the items. */
import { grouped } from '../../data/phrases.js';
import type { DiagnosisRespondent, DiagnosisResult } from '../../findings/diagnosis/result.js';
import { masteryFinding, standingAt, SURE } from '../../findings/diagnosis/wording.js';
import { isolated } from '../../findings/wording/direction.js';
import { percentage, sentences } from '../../findings/wording/phrases.js';
import type { Axis, Layer, Panel, Span } from '../chart.js';
import { COLOURS } from '../colours.js';
import { numberColumn } from '../columns.js';
import { figure, paragraph, type Block } from '../document.js';
import * as listings from '../listings/diagnosis.js';
import { parametersListing } from '../listings/overall.js';
import { FIT_P, ITEM, RESPONDENT, RESPONSES } from '../listings/units.js';
import { evenlySpaced } from '../panels/distribution.js';
import { boxesOf } from '../panels/heat-map.js';
import { MOST_ROWS, namedIntervals, rankedIntervals, UNIT } from '../panels/intervals.js';
import { intervalGuide } from './captions.js';
import { estimateFigure } from './estimates.js';
import type { OwnSections } from './fit-report.js';
import { longTable, table } from './table.js';
import { measuresOf } from '../../findings/measures.js';

const MOST = { mapRows: 200, skillColumns: 12 };

const STANDINGS = {
  has: { label: 'Has the skill', colour: COLOURS.main },
  unsure: { label: 'Cannot say', colour: COLOURS.pale },
  lacks: { label: 'Lacks it', colour: COLOURS.accent },
};

export const diagnosisSections: OwnSections = (fit) => {
  const result = fit.result as DiagnosisResult;
  return [
    { title: 'Who has which skills', blocks: respondentBlocks(result) },
    { title: 'Skills', blocks: skillBlocks(result) },
    { title: 'Items', blocks: result.method === 'cluster' ? [] : itemBlocks(result) },
  ];
};

function respondentBlocks(result: DiagnosisResult): Block[] {
  const { answer, detail, explanation } = masteryFinding(result);
  const listing = listings.respondentsListing(result);
  const { rows } = listing;
  const bySkill = (result.skills.length > MOST.skillColumns ? [] : result.skills).map(({ id }) =>
    numberColumn<DiagnosisRespondent>(id, ({ mastery }) => mastery[id], 2),
  );
  const named = listing.columns.filter(({ isFigure }) => !isFigure || bySkill.length === 0);
  const columns = [...named, ...bySkill, RESPONSES, RESPONDENT.flags];
  return [
    paragraph(sentences(answer, detail, explanation)),
    masteryMap(result, rows),
    longTable<DiagnosisRespondent>(
      {
        ...listing,
        rows: rows.toReversed(),
        columns,
        guide: sentences(
          'Those with the fewest skills come first.',
          bySkill.length > 0 && 'Under each skill is the probability of having it.',
        ),
      },
      {
        file: 'respondents.csv',
        which: 'from among the first and the last',
        orders: () => [rows, rows.toReversed()],
      },
    ),
  ];
}

function masteryMap({ skills }: DiagnosisResult, all: readonly DiagnosisRespondent[]): Block {
  const rows = evenlySpaced(all, MOST.mapRows);
  const lacking = (id: string): number =>
    rows.filter(({ mastery }) => standingAt(mastery[id]) === 'lacks').length;
  const ids = skills.map(({ id }) => id).sort((first, second) => lacking(first) - lacking(second));
  const colourOf = (mastery: number): string => STANDINGS[standingAt(mastery)].colour;
  const isNamed = rows.length <= MOST_ROWS;
  const cellsIn = (colour: string): Span[] =>
    rows.flatMap(({ id, mastery }, y) =>
      ids.flatMap((skill, x): Span[] =>
        colourOf(mastery[skill]) === colour
          ? [
              [
                x - 0.47,
                y - 0.44,
                x + 0.47,
                y + 0.44,
                `${isolated(id)}, ${isolated(skill)}: ${percentage(mastery[skill])}`,
              ],
            ]
          : [],
      ),
    );
  const layers = isNamed
    ? Object.values(STANDINGS).map(({ colour }): Layer => ({
        mark: 'box',
        colour,
        spans: cellsIn(colour),
      }))
    : boxesOf(rows.map(({ mastery }) => ids.map((skill) => colourOf(mastery[skill]))));
  const x: Axis =
    ids.length <= MOST_ROWS ? { names: ids } : { ticks: 'none', domain: [-0.5, ids.length - 0.5] };
  const y: Axis = isNamed
    ? { names: rows.map(({ id }) => id) }
    : {
        label: 'Respondents, with the most skills on top',
        ticks: 'none',
        domain: [rows.length - 0.5, -0.5],
      };
  const guide = sentences(
    'A row is a respondent. A column that is mostly orange is a skill to teach again.',
    `A colour takes a probability of ${SURE} either way.`,
    isNamed
      ? 'Point at a cell for its probability.'
      : 'The table below has each respondent by name.',
    rows.length < all.length &&
      `The map has ${rows.length} of the ${grouped(all.length)}, evenly spaced.`,
  );
  return figure('The map of respondents by skills', guide, {
    panels: [
      { x: { ...x, label: 'Skills, with the most orange on the right' }, y, height: 400, layers },
    ],
    legend: Object.values(STANDINGS).map((style) => ({ mark: 'area', ...style })),
    columns: 1,
    mostWidth: Math.max(420, 160 + 60 * ids.length),
  });
}

function skillBlocks(result: DiagnosisResult): Block[] {
  const { skills, parameters } = result;
  const listing = listings.skillsListing(result);
  const intervals = skills.flatMap(({ id, prevalence }) =>
    prevalence ? [{ name: id, ...prevalence }] : [],
  );
  const axis = { label: 'Prevalence', domain: UNIT };
  const panel: Panel =
    intervals.length <= MOST_ROWS
      ? namedIntervals(intervals, axis)
      : rankedIntervals(intervals, axis, 'Skills');
  const profiles = listings.profilesListing(result);
  const guide = sentences(
    intervalGuide(intervals),
    intervals.length < skills.length && 'Skills that are not identified are left out.',
  );
  const trait = parametersListing({
    ...result,
    parameters: { abilitySd: parameters.abilitySd ?? null },
  });
  return [
    ...(intervals.length > 0
      ? [figure('How common each skill is', guide, { panels: [panel], mostWidth: 640 })]
      : []),
    table({ ...listing, title: 'The skills' }),
    ...(profiles.rows.length > 0 ? [table(profiles)] : []),
    ...(trait.rows.length > 0 ? [table(trait)] : []),
  ];
}

function itemBlocks(result: DiagnosisResult): Block[] {
  const { items, contradictions } = result;
  const listing = listings.itemsListing(result);
  const columns = [...listing.columns.toSpliced(1, 0, ITEM.question), RESPONSES, FIT_P];
  const measures = measuresOf(items).filter(({ places }) => places.length === 0);
  return [
    estimateFigure('item', items, measures),
    table({ ...listing, title: 'The items', columns }),
    ...(contradictions.length > 0 ? [table(listings.contradictionsListing(result))] : []),
  ];
}
