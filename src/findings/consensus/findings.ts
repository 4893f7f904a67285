/** From the factors of agreement to a result. */
import { levelValues } from '../../data/levels.js';
import { lineLength, type Responses } from '../../data/responses.js';
import type { AgreementMethod, PairMatrix } from '../../estimators/classical/agreement.js';
import type { Analysis } from '../../estimators/classical/analyse.js';
import { asNumbers, weightedMean } from '../../estimators/classical/informal.js';
import { weighItem } from '../../estimators/classical/weighted-key.js';
import { likeliest } from '../../math/vectors.js';
import { labeller, majorityOf } from '../answer-key.js';
import { describeData } from '../assemble.js';
import { keptColumnsOf } from '../effects.js';
import { figure } from '../estimates.js';
import { FORMAT_VERSION } from '../result.js';
import type { AnyConsensus, ConsensusItem, InformalItem } from './result.js';
import { judge } from './verdict.js';
import { consensusWarnings } from './warnings.js';

/** The matrix of more would be hundreds of megabytes of JSON. */
const MOST_IN_MATRIX = 1000;

export function describeConsensus(
  data: Responses,
  method: AgreementMethod,
  baseRate: number,
  analysis: Analysis,
): AnyConsensus {
  const { agreement, competences, secondLoadings } = analysis;
  const isYesNo = method !== 'correlation' && !data.multipleChoice;
  const prior = isYesNo ? [1 - baseRate, baseRate] : data.labels.map(() => 1);
  const byLabel = labeller(data.labels);
  const items =
    method === 'correlation'
      ? weighValues(data, competences)
      : data.items.map((id, item) => {
          const probabilities = weighItem(data, item, competences, prior);
          return settleTie({
            id,
            text: data.itemTexts?.[item] ?? null,
            responses: lineLength(data.byItem, item),
            answer: data.labels[likeliest(probabilities)],
            probabilities: byLabel(probabilities),
            majority: majorityOf(data, item),
          });
        });
  return {
    formatVersion: FORMAT_VERSION,
    method,
    baseRate: isYesNo ? baseRate : null,
    data: describeData(data),
    ...judge(analysis),
    respondents: data.respondents.map((id, respondent) => ({
      id,
      responses: lineLength(data.byRespondent, respondent),
      competence: figure(competences[respondent]),
      secondFactor: secondLoadings && figure(secondLoadings[respondent]),
      columns: keptColumnsOf(data, respondent),
    })),
    items,
    agreement: agreement.size <= MOST_IN_MATRIX ? rowsOf(agreement) : null,
    score: null,
    warnings: [...data.warnings, ...consensusWarnings(data, method, analysis)],
    seconds: { total: 0 },
  } as AnyConsensus;
}

/** Where the weights decide nothing, as when none is above 0, the majority does. */
function settleTie(item: ConsensusItem): ConsensusItem {
  const { answer, majority, probabilities } = item;
  const isTie = majority !== null && probabilities[majority] === probabilities[answer];
  return isTie ? { ...item, answer: majority } : item;
}

/** Likewise, the plain mean stands where no weight is above 0. */
function weighValues(data: Responses, competences: Float64Array): InformalItem[] {
  const numbers = asNumbers(data);
  const [plain, weighted] = [() => 1, (at: number) => Math.max(0, competences[at] || 0)].map(
    (weightOf) => data.items.map((_, item) => figure(weightedMean(numbers, item, weightOf))),
  );
  const values = weighted.map((value, item) => value ?? plain[item]);
  const answerOf = (value: number): string | number => {
    if (data.ranked) return 1 + values.filter((other) => other !== null && other < value).length;
    return data.ordinal ? data.labels[Math.round(value - levelValues(data)[0])] : value;
  };
  return values.map((value, item) => ({
    id: data.items[item],
    text: data.itemTexts?.[item] ?? null,
    responses: lineLength(data.byItem, item),
    value,
    answer: value === null ? null : answerOf(value),
    meanResponse: plain[item],
  }));
}

function rowsOf({ size, starts, others, values }: PairMatrix): AnyConsensus['agreement'] {
  return Array.from({ length: size }, (_, row) => {
    const cells = new Array<number | null>(size).fill(null);
    for (let at = starts[row]; at < starts[row + 1]; at++) cells[others[at]] = values[at];
    return cells;
  });
}
