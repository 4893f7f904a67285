/** Doubts that there is one key to find. */
import { findPattern, type Pattern } from '../../checks/patterns/pattern.js';
import { counted } from '../../data/phrases.js';
import { createResponses, listResponses, type Responses } from '../../data/responses.js';
import { valueKey } from '../../data/values.js';
import { isAbstention, stepsOf } from '../../data/wordings.js';
import type { ModelFit } from '../fit.js';
import { hasKey } from '../result.js';
import { names, quoted } from '../wording/phrases.js';
import type { Doubt } from './doubt.js';
import { INSPECT, moreCultures, readingOf } from './remedies.js';

/** An optimum is a rival if its objective, a logarithm, is this near, and this share of its key differs. */
const NEAR_OBJECTIVE = 3;
const RIVAL_SHARE = 0.25;

const UNSUITED = { about: 'model', isDecisive: true } as const;

const YES_NO = { multipleChoice: undefined, ordinal: undefined, choices: undefined };

const NO_INFORMATION: Doubt = {
  code: 'no-information',
  about: 'data',
  isDecisive: true,
  message:
    'The responses say nothing about a key: respondents agree no more than guessers with their leanings could by chance.',
  remedy: INSPECT,
};

const GRADES: Doubt = {
  code: 'looks-like-scores',
  ...UNSUITED,
  message:
    'The responses look like graded scores, or a questionnaire’s scale: respondents differ in how high they go, and in little else. ' +
    'This model knows nothing of their order.',
  remedy: {
    advice: 'Fit a model of a test, with --model graded.',
    options: (asked) => ({ ...readingOf(asked), ...YES_NO, model: 'graded' }),
  },
};

export function doubtKey(fit: ModelFit): Doubt[] {
  if (!hasKey(fit.result)) return [];
  const pattern = findPattern(withKnownAnswers(fit));
  const doubt = (pattern && doubtOf(pattern, fit)) ?? rivalModes(fit) ?? rivalOptima(fit);
  return doubt ? [doubt] : [];
}

/** They count as one more respondent, with whom even a single one can be seen to agree. */
function withKnownAnswers({ data, result }: ModelFit): Responses {
  if (!result.items.some(({ known }) => known)) return data;
  const known = result.items.flatMap(({ known, answer }, item) =>
    known
      ? [{ item, respondent: data.respondents.length, label: data.labels.indexOf(answer ?? '') }]
      : [],
  );
  const given = listResponses(data.byItem);
  const [respondent, item, label] = (['respondent', 'item', 'label'] as const).map((column) =>
    Array.from(given[column]).concat(known.map((each) => each[column])),
  );
  const respondents = [...data.respondents, 'the known answers'];
  return { ...data, ...createResponses({ ...data, respondents }, { respondent, item, label }) };
}

function doubtOf(pattern: Pattern, fit: ModelFit): Doubt | null {
  const { data, result } = fit;
  switch (pattern.kind) {
    case 'guessing':
      return NO_INFORMATION;
    case 'marks':
      return doubtOfMarks(data.labels[1]);
    case 'grades':
      return GRADES;
    case 'ratings':
      return doubtOfRatings(pattern.order.map((label) => data.labels[label]));
    case 'opposed':
      return result.cultures ? null : rivals(fit, 'respondents agree less than guessers would');
    case 'camps': {
      const [first, second] = [0, 1].map((camp) =>
        names(result.respondents.filter((_, respondent) => pattern.camps[respondent] === camp)),
      );
      return result.cultures ? null : rivalCamps(fit, first, second);
    }
  }
}

function doubtOfMarks(mark: string): Doubt {
  return {
    code: 'looks-like-scores',
    ...UNSUITED,
    message:
      `The responses look like a test’s scores, marked right or wrong: respondents differ in how often they have ${quoted(mark)}, ` +
      'and not in how well they tell the items apart. This model would take ability for bias.',
    remedy: {
      advice: 'Fit a model of a test, with --model 2pl.',
      options: (asked) => ({ ...readingOf(asked), ...YES_NO, model: '2pl' }),
    },
  };
}

function doubtOfRatings(labels: readonly string[]): Doubt {
  const levels = labels.filter((label) => !isAbstention(valueKey(label)));
  const isUsual = stepsOf(levels.map(valueKey)) !== null;
  return {
    code: 'looks-like-ratings',
    ...UNSUITED,
    message:
      `The responses look like ordered ratings, on the scale ${levels.map(quoted).join(', ')}: those that differ are mostly neighbours. ` +
      'This model knows nothing of their order.',
    remedy: {
      advice: 'Fit a model of ratings, with --ordinal.',
      options: (asked) => ({
        ...readingOf(asked),
        ...YES_NO,
        ordinal: isUsual || levels,
      }),
    },
  };
}

/** Chains that are still on their way, or a few strays, show nothing about the respondents. */
function rivalModes(fit: ModelFit): Doubt | null {
  const disputed = fit.result.modes?.[0].items.length ?? 0;
  if (!fit.chains || disputed === 0) return null;
  return rivals(fit, `the chains settled on keys that differ on ${counted(disputed, 'item')}`);
}

function rivalOptima(fit: ModelFit): Doubt | null {
  const { search, filter, items } = fit.result;
  const weighed = filter?.optima.at(1);
  if (weighed)
    return rivals(
      fit,
      `the filter found another, which differs on ${counted(weighed.keyDifferences, 'item')}`,
    );
  const rival = search?.optima.find(
    ({ objective, keyDifferences }) =>
      keyDifferences >= RIVAL_SHARE * items.length &&
      Math.abs((search.objective ?? NaN) - (objective ?? NaN)) < NEAR_OBJECTIVE,
  );
  if (!rival) return null;
  return rivals(
    fit,
    `one that differs on ${counted(rival.keyDifferences, 'item')} fits about as well`,
  );
}

export function rivalCamps(fit: ModelFit, first: string, second: string): Doubt {
  return rivals(fit, `one camp is ${first}; the other is ${second}`);
}

function rivals(fit: ModelFit, evidence: string): Doubt {
  const message = `There are rival keys: ${evidence}.`;
  return { code: 'rival-keys', ...UNSUITED, message, remedy: moreCultures(fit) };
}
