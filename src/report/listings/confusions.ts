/** The mistakes that respondents make, commonest first. */
import type { Confusion, ConfusionResult } from '../../findings/confusions.js';
import { percentage } from '../../findings/wording/phrases.js';
import { numberColumn, textColumn, type Listing } from '../columns.js';

type Respondent = ConfusionResult['respondents'][number];

const MOST_ROWS = 20;

export function mistakesListing(
  { respondents }: ConfusionResult,
  mistakes: readonly Confusion[],
): Listing<Confusion & { readonly worst: Respondent }> {
  const rows = mistakes.slice(0, MOST_ROWS).map((mistake) => {
    // By the lower bound where there is one, so that a few responses single nobody out.
    const proneness = ({ confusion }: Respondent): number => {
      const { lower, mean } = confusion[mistake.truth][mistake.given];
      return lower ?? mean;
    };
    const worst = respondents.reduce((most, each) =>
      proneness(each) > proneness(most) ? each : most,
    );
    return { ...mistake, worst };
  });
  return {
    title: 'The commonest mistakes',
    guide: 'Each share is of the responses to items that have that true label.',
    rows,
    columns: [
      textColumn('True label', ({ truth }) => truth),
      textColumn('Given', ({ given }) => given),
      numberColumn('Share', ({ share }) => share, percentage),
      numberColumn('Responses', ({ responses }) => responses, 0),
      textColumn('Most prone', ({ worst }) => worst.id),
      numberColumn(
        'Their share',
        ({ worst, truth, given }) => worst.confusion[truth][given].mean,
        percentage,
      ),
    ],
  };
}
