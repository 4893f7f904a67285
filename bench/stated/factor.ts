/** Two factors, in plain arithmetic and in JAGS's language. */
import { numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { drawBetaLogit, drawLogGamma, drawNormal } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { stateFactor } from '../../src/models/factor/statement.js';
import { jagsResponses } from '../support/jags.js';
import { sumOf, times, type Case, type State } from './case.js';

const ITEMS = 6;
const CENTRES = [0, 100, -3, 0.5, 20, 7];
const SCALES = [1, 15, 2, 0.01, 4, 1];

const EXPLORATORY = {
  isFree: [
    [1, 1, 1, 1, 1, 1],
    [0, 1, 1, 1, 1, 1],
  ],
  markers: [
    [1, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 1],
  ],
};
const Q_MATRIX = [
  [1, 1, 1, 0, 0, 0],
  [0, 0, 1, 1, 1, 1],
];

export function factorCase(areCorrelated: boolean): Case {
  const { isFree, markers } = areCorrelated ? { isFree: Q_MATRIX, markers: Q_MATRIX } : EXPLORATORY;
  const meanOf = (
    { intercept, slopes, scores }: State,
    respondent: number,
    item: number,
  ): number => {
    const parts = times(
      2,
      (at) => slopes[at * ITEMS + item] * scores[(at * scores.length) / 2 + respondent],
    );
    return CENTRES[item] + SCALES[item] * (intercept[item] + sumOf(parts));
  };
  return {
    state(model) {
      stateFactor(model, {
        factors: ['first', 'second'],
        isConfirmatory: areCorrelated,
        isFree,
        markers,
        centres: CENTRES,
        scales: SCALES,
      });
    },
    questionnaire: (respondents) => ({ ...numberedQuestionnaire(respondents, ITEMS), labels: [] }),
    drawState({ respondents }, random, isTypical = false) {
      const slopes = isFree.map((own, at) => {
        const drawn = own.map((free, item) =>
          isTypical ? 0.8 * Q_MATRIX[at][item] : free * drawNormal(random),
        );
        const sign = Math.sign(sumOf(drawn.map((slope, item) => markers[at][item] * slope)));
        return drawn.map((slope) => sign * slope);
      });
      const correlation = areCorrelated ? 2 * sigmoid(drawBetaLogit(random, 2, 2)) - 1 : 0;
      const first = respondents.map(() => drawNormal(random));
      const second = first.map(
        (score) => correlation * score + Math.sqrt(1 - correlation ** 2) * drawNormal(random),
      );
      const residualSd = times(ITEMS, () =>
        isTypical ? 0.6 : Math.exp(drawLogGamma(random, 3)) / 4,
      );
      const variances = residualSd.map((sd, item) => {
        const [one, other] = slopes.map((own) => own[item]);
        return sd ** 2 + one ** 2 + other ** 2 + 2 * correlation * one * other;
      });
      return {
        scores: [...first, ...second],
        slopes: slopes.flat(),
        intercept: times(ITEMS, () => drawNormal(random)),
        residualSd,
        loadings: slopes.flatMap((own) =>
          own.map((slope, item) => slope / Math.sqrt(variances[item])),
        ),
        uniqueness: residualSd.map((sd, item) => sd ** 2 / variances[item]),
        ...(areCorrelated && { correlations: [correlation] }),
      };
    },
    logChance(state, respondent, item, number) {
      const sd = SCALES[item] * state.residualSd[item];
      const standard = (number - meanOf(state, respondent, item)) / sd;
      return -0.5 * standard ** 2 - Math.log(sd * Math.sqrt(2 * Math.PI));
    },
    respond: (state, respondent, item, random) =>
      meanOf(state, respondent, item) + SCALES[item] * state.residualSd[item] * drawNormal(random),
    jags: (data) => ({
      model: `model {
        share ~ dbeta(2, 2); correlations <- ${areCorrelated ? '2 * share - 1' : '0'}
        for (i in 1:respondents) {
          scores[i, 1] ~ dnorm(0, 1)
          scores[i, 2] ~ dnorm(correlations * scores[i, 1], 1 / (1 - correlations^2))
        }
        for (k in 1:items) {
          for (f in 1:2) { slopes[k, f] ~ dnorm(0, 1) }
          intercept[k] ~ dnorm(0, 1); residualSd[k] ~ dgamma(3, 4)
          precision[k] <- pow(scale[k] * residualSd[k], -2)
        }
        for (r in 1:length(response)) {
          common[r] <- inprod(isFree[item[r], ] * slopes[item[r], ], scores[respondent[r], ])
          response[r] ~ dnorm(centre[item[r]] + scale[item[r]] * (intercept[item[r]] + common[r]), precision[item[r]])
        }
      }`,
      data: { ...jagsResponses(data), isFree, centre: CENTRES, scale: SCALES },
      start: { slopes: Q_MATRIX },
      variables: [
        'scores',
        'slopes',
        'intercept',
        'residualSd',
        ...(areCorrelated ? ['correlations'] : []),
      ],
    }),
  };
}
