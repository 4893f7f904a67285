/** Whom and what to distrust. */
import { FLAG_MEANINGS, RESPONDENT_FLAGS } from '../../findings/predictive/flag-meanings.js';
import type { Checks } from '../../findings/predictive/result.js';
import type { FitResult, RespondentResult } from '../../findings/result.js';
import { counted, grouped } from '../../data/phrases.js';
import { heading, note, paragraph, table, type Block, type Column } from './page.js';
import { fixed, hiddenRows, name, names } from './wording.js';

const MOST_RESPONDENTS = 12;
const MOST_PAIRS = 5;

/** What is shown of a flagged respondent's answers, and what it means. */
interface Rates {
  readonly columns: readonly Column<RespondentResult>[];
  readonly meaning: string;
}

const YES_NO_RATES: Rates = {
  columns: [
    { title: 'Hit rate', isFigure: true, cell: ({ hitRate }) => fixed(hitRate, 2) },
    {
      title: 'False alarms',
      isFigure: true,
      cell: ({ falseAlarmRate }) => fixed(falseAlarmRate, 2),
    },
  ],
  meaning: 'The hit rate is the share of Yes where the key is Yes; false alarms, where it is No.',
};

const CHOICE_RATES: Rates = {
  columns: [
    { title: 'Right', isFigure: true, cell: ({ agreement }) => fixed(agreement?.rate, 2) },
    { title: 'By chance', isFigure: true, cell: ({ agreement }) => fixed(agreement?.chance, 2) },
  ],
  meaning: '"By chance" is the share that a guesser would get right who gave each label as often.',
};

export function flagsSection(result: FitResult): Block[] {
  const { checks, respondents, cultures, data } = result;
  if (checks === null) return [];
  const keys = cultures ?? [result];
  const misfitting = result.items
    .filter((_, item) => keys.some(({ items }) => items[item].flags.length > 0))
    .map(({ id }) => id);
  const rates = data.multipleChoice ? CHOICE_RATES : YES_NO_RATES;
  const blocks = [...flaggedRespondents(respondents, rates), ...copyingPairs(checks)];
  if (misfitting.length > 0) {
    blocks.push(
      paragraph(`${counted(misfitting.length, 'item')} flagged as misfit: ${names(misfitting)}.`),
      note(
        'On these, abler and less able respondents did not answer as the model expects. ' +
          'Such an item may mislead, or be read in two ways.',
      ),
    );
  }
  return [
    heading('Whom to distrust'),
    ...(blocks.length > 0 ? blocks : [paragraph('No respondent or item is flagged.')]),
  ];
}

function flaggedRespondents(respondents: readonly RespondentResult[], rates: Rates): Block[] {
  const gravity = ({ flags }: RespondentResult): number =>
    RESPONDENT_FLAGS.findIndex((flag) => flags.includes(flag));
  const flagged = respondents
    .filter(({ flags }) => flags.length > 0)
    .sort((a, b) => gravity(a) - gravity(b) || b.responses - a.responses);
  if (flagged.length === 0) return [];

  const found = RESPONDENT_FLAGS.map((flag) => ({
    flag,
    count: flagged.filter(({ flags }) => flags.includes(flag)).length,
  })).filter(({ count }) => count > 0);
  const hidden = flagged.length - MOST_RESPONDENTS;
  return [
    paragraph(
      `${counted(flagged.length, 'respondent')} flagged: ` +
        `${found.map(({ flag, count }) => `${grouped(count)} ${flag}`).join(', ')}.`,
    ),
    table(flagged.slice(0, MOST_RESPONDENTS), [
      { title: 'Respondent', cell: ({ id }) => id },
      { title: 'Flags', cell: ({ flags }) => flags.join(', ') },
      ...rates.columns,
      { title: 'Responses', isFigure: true, cell: ({ responses }) => grouped(responses) },
    ]),
    ...(hidden > 0 ? [paragraph(hiddenRows(hidden))] : []),
    note(
      found.map(({ flag }) => `"${flag}" ${FLAG_MEANINGS[flag]}. `).join('') +
        `${rates.meaning} ` +
        'A flag is a reason to look, not proof, and everyone flagged is still part of the fit.',
    ),
  ];
}

function copyingPairs({ pairs }: Checks): Block[] {
  const copying = pairs?.notable.filter((pair) => pair.copying) ?? [];
  if (copying.length === 0) return [];
  const listed = copying
    .slice(0, MOST_PAIRS)
    .map(
      ({ respondents, matches, shared }) =>
        `${respondents.map(name).join(' and ')} (alike on ${grouped(matches)} of ${counted(shared, 'item')})`,
    );
  const lead = copying.length > MOST_PAIRS ? 'The clearest copying' : 'Copying';
  return [paragraph(`${lead}: ${listed.join('; ')}.`)];
}
