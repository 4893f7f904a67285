/** The respondents' abilities and habits of guessing, and their table. */
import type { Estimate, FitResult, RespondentResult } from '../../findings/result.js';
import { quoted, sentences } from '../../findings/wording/phrases.js';
import { respondentTerms } from '../../findings/wording/terms.js';
import type { LegendEntry } from '../chart.js';
import { COLOURS, SERIES } from '../colours.js';
import type { Listing } from '../columns.js';
import { figure, type Block, type Figure, type Table } from '../document.js';
import {
  ablestFirst,
  FIT_P,
  membershipColumn,
  RATES,
  RESPONDENT,
  RESPONSES,
} from '../listings/units.js';
import { histogram } from '../panels/distribution.js';
import {
  MOST_ROWS,
  namedIntervals,
  rankedIntervals,
  UNIT,
  type Interval,
} from '../panels/intervals.js';
import { intervalGuide, tableGuide } from './captions.js';
import { longTable } from './table.js';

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
  const { respondents } = result;
  const [first] = respondents;
  const ranked = ablestFirst(result);
  const byLabel = labelMeasures(result);
  const guide = sentences(
    intervalGuide(respondents.map(({ ability }) => ability)),
    respondentTerms(result),
  );
  const measures = MEASURES.filter(({ of }) => of(first) !== null);
  const title = first.bias ? 'Who knows, and how they guess' : 'Who knows';
  const blocks = [measureFigure(title, guide, ranked, measures)];
  if (byLabel.length > 0) {
    const meaning = 'Each panel is the chance of picking that choice when guessing.';
    blocks.push(measureFigure('How they guess', meaning, ranked, byLabel));
  }
  return [...blocks, respondentTable(result, ranked)];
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
    const rows = respondents.filter(of);
    const intervalOf = (row: RespondentResult): Interval => {
      const { mean, lower, upper } = of(row) as Estimate;
      return { name: row.id, mean, lower, upper, isMarked: row.flags.length > 0 };
    };
    const axis = { label, domain: UNIT };
    if (isNamed) return namedIntervals(rows.map(intervalOf), axis, neutral);
    const means = rows.map((row) => intervalOf(row).mean);
    return [
      rankedIntervals(rows, axis, 'Respondents', intervalOf),
      histogram(means, axis, 'Respondents'),
    ];
  });
  const hasFlags = isNamed && respondents.some(({ flags }) => flags.length > 0);
  return figure(title, guide, {
    panels,
    columns: isNamed ? 4 : 2,
    legend: hasFlags ? [FLAGGED] : [],
  });
}

function respondentTable(result: FitResult, ranked: readonly RespondentResult[]): Table {
  const { id, ability, bias, guessRate, flags } = RESPONDENT;
  const listing: Listing<RespondentResult> = {
    title: 'The respondents',
    guide: tableGuide(result, 'respondent'),
    rows: ranked,
    columns: [
      id,
      membershipColumn(result),
      ability,
      bias,
      guessRate,
      RESPONSES,
      ...RATES,
      FIT_P,
      flags,
    ],
  };
  return longTable(listing, {
    file: 'respondents.csv',
    which: 'from among the ablest, the least able and the flagged',
    orders: () => [ranked, ranked.toReversed(), ranked.filter((row) => row.flags.length > 0)],
  });
}
