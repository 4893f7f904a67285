/** The classes' profiles, and where each respondent belongs. */
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import { isGraded, membershipOf } from '../../findings/classes/result.js';
import type { ClassRespondent, ClassResult } from '../../findings/classes/result.js';
import { classificationFinding, CLEAR, NOT_SHOWN } from '../../findings/classes/wording.js';
import { groupBy } from '../../math/group-by.js';
import { isolated } from '../../findings/wording/direction.js';
import { percentage, sentences } from '../../findings/wording/phrases.js';
import type { Layer, Point } from '../chart.js';
import { COLOURS, seriesColour } from '../colours.js';
import { estimateColumn, numberColumn } from '../columns.js';
import { figure, paragraph, type Block } from '../document.js';
import { classesListing, className, mostTelling, profilesListing } from '../listings/classes.js';
import { FIT_P, RESPONDENT, RESPONSES } from '../listings/units.js';
import { evenlySpaced, histogram } from '../panels/distribution.js';
import { MOST_ROWS, namedIntervals, UNIT } from '../panels/intervals.js';
import type { OwnSections } from './fit-report.js';
import { longTable, table } from './table.js';

const MOST_POINTS = 3000;

/** Of the triangle, by class. */
const CORNERS = [
  [0, 0],
  [0.5, Math.sqrt(3) / 2],
  [1, 0],
] as const;

export const classSections: OwnSections = (fit) => {
  const result = fit.result as ClassResult;
  if (!result.identified) return [{ title: 'Classes', blocks: [paragraph(NOT_SHOWN)] }];
  return [
    { title: 'Classes', blocks: [table(classesListing(result)), ...profileBlocks(result)] },
    { title: 'Respondents', blocks: result.classes.length > 1 ? respondentBlocks(result) : [] },
  ];
};

function profileBlocks(result: ClassResult): Block[] {
  const listing = profilesListing(result);
  const rows = mostTelling(listing.rows, MOST_ROWS);
  const isNamed = listing.rows.some(({ label }) => label !== rows[0].label);
  const panels = result.classes.map(({ share }, each) => ({
    ...namedIntervals(
      rows.map(({ id, label, chances }) => ({
        ...chances[each],
        name: isNamed ? `${id}: ${label}` : id,
      })),
      { label: 'Chance', domain: UNIT },
    ),
    title: `${className(each)} (${percentage(share?.mean)})`,
  }));
  const guide = sentences(
    listing.guide,
    rows.length < listing.rows.length &&
      'Only the rows on which the classes differ most are drawn.',
  );
  const orders = (): (typeof rows)[] => [mostTelling(listing.rows, MOST_POINTS)];
  return [
    figure('Each class’s profile', guide, { panels, columns: 4 }),
    longTable(listing, { file: 'items.csv', which: 'from among the most telling', orders }),
  ];
}

function respondentBlocks(result: ClassResult): Block[] {
  const { answer, detail, explanation, question } = classificationFinding(result);
  const noun = isGraded(result) ? 'membership' : 'probability';
  const largestOf = (own: ClassRespondent): number => Math.max(...membershipOf(own));
  const answering = result.respondents.filter(({ responses }) => responses > 0);
  const axis = { label: `Largest ${noun}`, domain: UNIT };
  const listing = {
    title: 'The respondents',
    guide: `Each one’s ${noun} for each class.`,
    rows: result.respondents,
    columns: [
      RESPONDENT.id,
      numberColumn<ClassRespondent>('Class', ({ likeliestClass }) => likeliestClass, 0),
      ...result.classes.map((_, each) =>
        isGraded(result)
          ? estimateColumn<ClassRespondent>(className(each), (own) => own.membership?.[each])
          : numberColumn<ClassRespondent>(className(each), (own) => membershipOf(own)[each], 2),
      ),
      RESPONSES,
      FIT_P,
    ],
  };
  return [
    paragraph(sentences(question, answer, detail, explanation)),
    figure(`Each respondent’s largest ${noun}`, `The dashes are at ${CLEAR}.`, {
      panels: [histogram(answering.map(largestOf), axis, 'Respondents', { rule: CLEAR })],
    }),
    ...(result.classes.length === CORNERS.length ? [triangle(answering, noun)] : []),
    longTable<ClassRespondent>(listing, {
      file: 'respondents.csv',
      which: 'those who belong least clearly to one class',
      orders: () => [answering.toSorted((first, second) => largestOf(first) - largestOf(second))],
    }),
  ];
}

function triangle(all: readonly ClassRespondent[], noun: string): Block {
  const shown = evenlySpaced(all, MOST_POINTS);
  const figuresOf = (own: ClassRespondent): string =>
    membershipOf(own)
      .map((part) => fixed(part, 2))
      .join(', ');
  const pointOf = ([figures, own]: [string, ClassRespondent[]]): Point => {
    const [x, y] = [0, 1].map((axis) =>
      membershipOf(own[0]).reduce((sum, part, each) => sum + part * CORNERS[each][axis], 0),
    );
    const who = own.length > 1 ? counted(own.length, 'respondent') : isolated(own[0].id);
    return [x, y, `${who}: ${figures}`];
  };
  const dots = CORNERS.map((_, each): Layer => {
    const members = shown.filter(({ likeliestClass }) => likeliestClass === each + 1);
    return {
      mark: 'dot',
      colour: seriesColour(each),
      points: [...groupBy(members, figuresOf)].map(pointOf),
    };
  });
  const outline: Layer = { mark: 'line', colour: COLOURS.grey, points: [...CORNERS, CORNERS[0]] };
  const guide = sentences(
    `Each corner is a class: 1 on the left, 2 at the top and 3 on the right. The nearer a respondent is to one, the larger that ${noun}. Those who are alike share a dot.`,
    shown.length < all.length && `${grouped(shown.length)} of ${grouped(all.length)} are drawn.`,
  );
  return figure('The respondents between the three classes', guide, {
    panels: [
      {
        x: { domain: [-0.03, 1.03], ticks: 'none' },
        y: { domain: [-0.03, 0.9], ticks: 'none' },
        height: 370,
        layers: [outline, ...dots],
      },
    ],
    legend: CORNERS.map((_, each) => ({
      mark: 'dot',
      colour: seriesColour(each),
      label: className(each),
    })),
    mostWidth: 460,
  });
}
