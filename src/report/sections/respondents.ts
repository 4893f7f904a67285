/** The respondents' abilities and habits of guessing, and their table. */
import { YES } from '../../data/responses.js';
import type { LegendEntry } from '../chart.js';
import { COLOURS, SERIES } from '../colours.js';
import { figure, type Block, type Figure, type Table } from '../document.js';
import { histogram } from '../panels/distribution.js';
import {
  MOST_ROWS,
  namedIntervals,
  rankedIntervals,
  UNIT,
  type Interval,
} from '../panels/intervals.js';
import { numberColumn, textColumn, type Column } from '../table.js';
import type { Estimate, FitResult, RespondentResult } from '../../findings/result.js';
import { longTable } from './long-table.js';
import {
  cultureName,
  estimateColumn,
  intervalGuide,
  quoted,
  sentences,
  tableGuide,
} from './wording.js';

export const FLAGGED: LegendEntry = { mark: 'diamond', colour: COLOURS.accent, label: 'Flagged' };

interface Measure {
  readonly label: string;
  readonly of: (respondent: RespondentResult) => Estimate | null;
  /** Where no leaning either way would lie. */
  readonly neutral?: number;
}

const MEASURES: readonly Measure[] = [
  { label: 'Ability', of: ({ ability }) => ability },
  { label: 'Bias', of: ({ bias }) => bias, neutral: 0.5 },
  { label: 'Guess rate', of: ({ guessRate }) => guessRate },
];

export function respondentBlocks(result: FitResult): Block[] {
  const { respondents, data } = result;
  const [first] = respondents;
  const ablestFirst = respondents.toSorted((a, b) => b.ability.mean - a.ability.mean);
  const byLabel = labelMeasures(result);
  const guide = sentences(
    intervalGuide(respondents.map(({ ability }) => ability)),
    `Ability is the chance of knowing the answer${result.items[0].difficulty ? ' to an item of difficulty 0.5' : ''}.`,
    first.bias && `Bias is the chance of saying ${quoted(data.labels[YES])} when guessing.`,
    first.guessRate && 'The guess rate is the chance of guessing, instead of saying “don’t know”.',
  );
  const measures = MEASURES.filter(({ of }) => of(first) !== null);
  const title = first.bias ? 'Who knows, and how they guess' : 'Who knows';
  const blocks = [measureFigure(title, guide, ablestFirst, measures)];
  if (byLabel.length > 0) {
    const meaning = 'Each panel is the chance of picking that choice when guessing.';
    blocks.push(measureFigure('How they guess', meaning, ablestFirst, byLabel));
  }
  return [...blocks, respondentTable(result, ablestFirst, measures)];
}

/** None where there are too many labels to draw. */
function labelMeasures({ respondents, data: { labels } }: FitResult): Measure[] {
  if (respondents[0].biasByLabel === null || labels.length > SERIES.length) return [];
  return labels.map((label) => ({
    label: `Bias to ${quoted(label)}`,
    of: ({ biasByLabel }) => biasByLabel?.[label] ?? null,
    neutral: 1 / labels.length,
  }));
}

function measureFigure(
  title: string,
  guide: string,
  respondents: readonly RespondentResult[],
  measures: readonly Measure[],
): Figure {
  const isNamed = respondents.length <= MOST_ROWS;
  const panels = measures.flatMap(({ label, of, neutral }) => {
    const intervals = respondents.flatMap((respondent): Interval[] => {
      const { mean, lower = null, upper = null } = of(respondent) ?? {};
      const isMarked = respondent.flags.length > 0;
      return mean === undefined ? [] : [{ name: respondent.id, mean, lower, upper, isMarked }];
    });
    const axis = { label, domain: UNIT };
    if (isNamed) return namedIntervals(intervals, axis, neutral);
    const means = intervals.map(({ mean }) => mean);
    return [rankedIntervals(intervals, axis, 'Respondents'), histogram(means, axis, 'Respondents')];
  });
  const hasFlags = isNamed && respondents.some(({ flags }) => flags.length > 0);
  return figure(title, guide, {
    panels,
    columns: isNamed ? 4 : 2,
    legend: hasFlags ? [FLAGGED] : [],
  });
}

function respondentTable(
  result: FitResult,
  ablestFirst: readonly RespondentResult[],
  measures: readonly Measure[],
): Table {
  const columns: Column<RespondentResult>[] = [
    textColumn('Respondent', ({ id }) => id),
    textColumn('Belongs to', ({ culture }) => (culture ? cultureName(result, culture - 1) : '')),
    ...measures.map(({ label, of }) => estimateColumn(label, of)),
    numberColumn('Responses', ({ responses }) => responses, 0),
    numberColumn('Hit rate', ({ hitRate }) => hitRate, 2),
    numberColumn('False alarms', ({ falseAlarmRate }) => falseAlarmRate, 2),
    numberColumn('With the key', ({ agreement }) => agreement?.rate, 2),
    numberColumn('By chance', ({ agreement }) => agreement?.chance, 2),
    numberColumn('Fit\u00a0p', ({ pValue }) => pValue, 2),
    textColumn('Flags', ({ flags }) => flags.join(', ')),
  ];
  const caption = { title: 'The respondents', guide: tableGuide(result, 'respondent') };
  return longTable(caption, ablestFirst, columns, {
    file: 'respondents.csv',
    which: 'from among the ablest, the least able and the flagged',
    orders: () => [
      ablestFirst,
      ablestFirst.toReversed(),
      ablestFirst.filter(({ flags }) => flags.length > 0),
    ],
  });
}
