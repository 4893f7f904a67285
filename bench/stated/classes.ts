/** Three classes, whole or in part, in plain arithmetic and in JAGS's language. Items have 2 or 3 labels. */
import { numberedQuestionnaire } from '../../src/data/questionnaire.js';
import { drawCategory, drawDirichlet, drawLogGamma } from '../../src/math/random.js';
import * as math from '../../src/model/expression.js';
import { dot } from '../../src/model/functions.js';
import { stateGom } from '../../src/models/classes/gom.js';
import { stateLatentClass } from '../../src/models/classes/latent-class.js';
import { piecesOf } from '../../src/models/classes/parts.js';
import { jagsResponses } from '../support/jags.js';
import { sumOf, times, type Case, type State } from './case.js';

const CLASSES = 3;
const LABELS = 3;
/** Each item's count of labels. */
const COUNTS = [2, 3, 2, 2, 3, 2, 2, 2];
const PRIORS = { classes: CLASSES, profilePrior: 0.8 };

/**
 * No naming changes these. An item's chance of its first label: in the population, and its range over the
 * classes. A respondent's mean share of the classes. The largest share.
 */
const INVARIANTS = ['marginal', 'range', 'company', 'largest'];

const byClass = <Value>(valueOf: (each: number) => Value): Value[] => times(CLASSES, valueOf);

export function classCase(isGraded: boolean, sharePrior: number): Case {
  const invariants = [...INVARIANTS, ...(isGraded ? ['size'] : [])];
  const weightsOf = (state: State, respondent: number): number[] =>
    byClass((each) =>
      isGraded
        ? state.membership[each * state.company.length + respondent]
        : Number(state.member[respondent] === each),
    );
  const chanceOf = (state: State, respondent: number, item: number, label: number): number =>
    sumOf(
      weightsOf(state, respondent).map(
        (weight, each) => weight * state.profile[(each * LABELS + label) * COUNTS.length + item],
      ),
    );
  return {
    ranked: invariants,
    state(model) {
      // Any pivot must leave the invariants as they are.
      const { respondents } = model.responses;
      const pivot = byClass((each) => respondents.map((_, at) => Number(at % CLASSES === each)));
      (isGraded ? stateGom : stateLatentClass)(model, {
        ...PRIORS,
        sharePrior,
        guesses: [pivot.flat()],
      });

      const [member] = model.declared('class');
      const concentration = model.declared('concentration');
      const shares = isGraded ? math.normalised(concentration) : model.declared('share');
      const weights = isGraded
        ? piecesOf(model.declared('membership'))
        : byClass((each) => math.equal(member, each));
      const firsts = byClass((each) => model.declared('profile')[each * (LABELS - 1)]);
      model.derive('marginal', dot(shares, firsts));
      model.derive('range', math.subtract(math.max(...firsts), firsts.reduce(math.min)));
      model.derive('company', dot(shares, weights));
      model.derive('largest', math.max(...shares));
      model.derive(isGraded ? 'size' : 'member', isGraded ? math.add(...concentration) : member);
    },
    questionnaire: (respondents) => ({
      ...numberedQuestionnaire(respondents, COUNTS.length, LABELS),
      choices: Uint32Array.from(COUNTS, (count) => 2 ** count - 1),
    }),
    drawState({ respondents }, random, isTypical = false) {
      const shapes = byClass(() => (isTypical ? 0.6 : Math.exp(drawLogGamma(random, sharePrior))));
      // Gammas over their sum are Dirichlet.
      const shares = shapes.map((shape) => shape / sumOf(shapes));
      const profiles = byClass(() =>
        COUNTS.map((count) =>
          drawDirichlet(
            random,
            times(count, () => (isTypical ? 0.3 : PRIORS.profilePrior)),
          ),
        ),
      );
      const member = respondents.map(() => drawCategory(random, shares));
      const weights = member.map((own) =>
        isGraded ? drawDirichlet(random, shapes) : byClass((each) => Number(each === own)),
      );
      const firsts = COUNTS.map((_, item) => profiles.map((own) => own[item][0]));
      const meanOf = (values: number[]): number =>
        sumOf(values.map((own, each) => own * shares[each]));
      return {
        profile: profiles.flatMap((own) =>
          times(LABELS, (label) => own.map((chances) => chances.at(label) ?? 0)).flat(),
        ),
        ...(isGraded
          ? { membership: byClass((each) => weights.map((own) => own[each])).flat() }
          : { member }),
        marginal: firsts.map(meanOf),
        range: firsts.map((own) => Math.max(...own) - Math.min(...own)),
        company: weights.map(meanOf),
        largest: [Math.max(...shares)],
        size: [sumOf(shapes)],
      };
    },
    logChance: (...cell) => Math.log(chanceOf(...cell)),
    respond: (state, respondent, item, random) =>
      drawCategory(
        random,
        times(COUNTS[item], (label) => chanceOf(state, respondent, item, label)),
      ),
    jags: (data) => ({
      model: `model {
        for (k in 1:items) {
          for (c in 1:${CLASSES}) { profile[k, c, 1:count[k]] ~ ddirch(rep(${PRIORS.profilePrior}, count[k])) }
          marginal[k] <- inprod(share, profile[k, , 1]); range[k] <- max(profile[k, , 1]) - min(profile[k, , 1])
        }
        largest <- max(share)
        ${isGraded ? GRADED : WHOLE}
      }`,
      data: {
        ...jagsResponses(data),
        response: (jagsResponses(data).response as number[]).map((label) => label + 1),
        count: COUNTS,
        sharePrior,
      },
      start: {},
      variables: invariants,
    }),
  };
}

const WHOLE = `share ~ ddirch(rep(sharePrior, ${CLASSES}))
  for (i in 1:respondents) { member[i] ~ dcat(share); company[i] <- share[member[i]] }
  for (r in 1:length(response)) { response[r] ~ dcat(profile[item[r], member[respondent[r]], 1:count[item[r]]]) }`;

/** Each response has its own class, as in Erosheva et al. (2007). */
const GRADED = `for (c in 1:${CLASSES}) { shape[c] ~ dgamma(sharePrior, 1) }
  size <- sum(shape); share <- shape / size
  for (i in 1:respondents) { membership[i, 1:${CLASSES}] ~ ddirch(shape); company[i] <- inprod(share, membership[i, ]) }
  for (r in 1:length(response)) {
    source[r] ~ dcat(membership[respondent[r], ])
    response[r] ~ dcat(profile[item[r], source[r], 1:count[item[r]]])
  }`;
