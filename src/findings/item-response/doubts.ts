/** Reasons not to take a test's scores at their word. */
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { ModelFit } from '../fit.js';
import type { Doubt, Remedy } from '../trust/doubt.js';
import { INSPECT, modelOf, readingOf } from '../trust/remedies.js';
import { named } from '../wording/phrases.js';
import type { ItemResponseResult, TestFit } from './result.js';
import { dimensionText, flagged, groupFinding } from './wording.js';

const LEAST_RELIABILITY = 0.7;
const STEEPEST = 10;
/** Where this share of the items run backwards, and this many, the marks are wrong throughout. */
const MOST_BACKWARDS = { share: 0.25, items: 3 };

const CHECK_KEY: Remedy = {
  advice: 'See whether the key is right. If not, correct it and fit again.',
};

export function doubtTest(fit: ModelFit): Doubt[] {
  const result = fit.result as ItemResponseResult;
  const { test } = result;
  if (test === null) return doubtJointMaximum(result);
  if (test.isInformative)
    return [...doubtKey(result), ...doubtItems(result, test), ...doubtReliability(test)];
  const message =
    'The responses show no ability: those to different items go together no more than they could by chance.';
  const advice =
    'See that the file was read and marked as you meant. If so, it takes more respondents, or other items.';
  return [
    {
      code: 'no-information',
      about: 'data',
      isDecisive: true,
      message,
      remedy: { ...INSPECT, advice },
    },
  ];
}

/** An item whose slope runs off sorts the respondents by itself, and takes their abilities with it. */
function doubtJointMaximum({ method, items }: ItemResponseResult): Doubt[] {
  const steep = items.filter(
    ({ discrimination }) => Math.abs(discrimination?.mean ?? 0) > STEEPEST,
  );
  if (method !== 'jml' || steep.length === 0) return [];
  const message = `By jml, the discrimination of ${named(steep, 'item')} runs off, and takes the abilities with it.`;
  const remedy: Remedy = {
    advice: 'Fit again with --method em.',
    options: (asked) => ({ ...modelOf(asked), method: 'em' }),
  };
  return [{ code: 'runaway-slopes', about: 'computation', isDecisive: true, message, remedy }];
}

/** Levels that run backwards are common in a questionnaire, and a negative discrimination takes care of them. */
function doubtKey(result: ItemResponseResult): Doubt[] {
  const { model, items, data, warnings } = result;
  if (data.multipleChoice) return [];
  const [miskeyed, reversed] = [flagged(result, 'miskeyed'), flagged(result, 'reversed')];
  const harmful = miskeyed.length + (model === '2pl' ? 0 : reversed.length);
  const isDecisive = harmful >= Math.max(MOST_BACKWARDS.items, MOST_BACKWARDS.share * items.length);
  const unmarked: Remedy = {
    advice:
      'If the responses are not marked right or wrong, give --key, or let a consensus model find the key.',
    options: (asked) => ({ ...readingOf(asked), group: undefined }),
  };
  const remedy = isDecisive && !items[0].fit?.key ? unmarked : CHECK_KEY;
  return warnings
    .filter(({ code }) => code === 'miskeyed-item' || code === 'reversed-item')
    .map((warning) => ({ ...warning, about: 'model', isDecisive, remedy }));
}

function doubtItems(result: ItemResponseResult, test: TestFit): Doubt[] {
  const misfits = flagged(result, 'misfit');
  const { length: pairs } = test.dependentPairs;
  const richer = { rasch: '2pl', '2pl': misfits.length > 1 && '3pl' }[result.model];
  const found: [code: string, message: string | false, remedy?: Remedy][] = [
    [
      'misfitting-items',
      misfits.length > 0 && `The model’s curve misses the responses to ${named(misfits, 'item')}.`,
      richer ? withModel(richer) : undefined,
    ],
    [
      'second-factor',
      dimensionText(test),
      { advice: 'Fit each set of items on its own, with --items.' },
    ],
    [
      'dependent-items',
      pairs > 0 &&
        `The items of ${counted(pairs, 'pair')} have more in common than the ability, so intervals are too narrow.`,
      { advice: 'Drop one item of each dependent pair, or add their scores and fit --model gpcm.' },
    ],
    [
      'dif',
      flagged(result, 'dif').length > 0 && groupFinding(result, result.groups ?? []).detail,
      { advice: 'Before you compare the groups, fit again without the items that differ.' },
    ],
  ];
  return found.flatMap(([code, message, remedy]) =>
    message ? { code, message, remedy, about: 'model', isDecisive: false } : [],
  );
}

function withModel(model: string): Remedy {
  return {
    advice: `Fit again with --model ${model}.`,
    options: (asked) => ({
      ...modelOf(asked),
      ...{
        model,
        difficultyPrior: undefined,
        method: asked.method === 'cml' ? 'em' : asked.method,
      },
    }),
  };
}

function doubtReliability({ reliability }: TestFit): Doubt[] {
  if (reliability >= LEAST_RELIABILITY) return [];
  const message = `The reliability is only ${fixed(reliability, 2)}, so the scores tell single respondents apart only roughly.`;
  return [{ code: 'low-reliability', about: 'data', isDecisive: false, message }];
}
