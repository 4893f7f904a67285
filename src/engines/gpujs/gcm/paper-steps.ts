/** The four steps of Karabatsos & Batchelder 2003 (eqs. 12 to 15). See docs/paper.md. */
import { printedEvidence } from '../../../../kernels/gpujs/gcm/printed-key.js';
import { NO, YES } from '../../../data/responses.js';
import type { PortableModel } from '../../threaded-chains.js';
import { LineTotals } from '../host/line-totals.js';
import { weighPrior } from '../host/priors.js';
import { createTable } from '../host/table.js';
import { proposeUniformly, roundsOf, type Round } from '../host/uniform-proposer.js';
import type { PassPlan } from '../runtime/passes.js';
import type { Step } from '../sampler.js';
import { ABILITY, addKeyPriors, BIAS } from './state.js';
import { evidenceStep, keyStep, type StepParts } from './steps.js';
import { createRespondentTable, fillRespondents, fillSignedEases, planeOf } from './tables.js';

export function printedKeyPass({ data }: PortableModel): PassPlan {
  return { name: 'printed key', body: printedEvidence, outputs: 1, lines: data.byItem };
}

export function paperSteps(model: PortableModel, parts: StepParts): Step[] {
  const { respondents, items } = parts.state;
  const keySteps =
    model.sampler === 'published'
      ? printedKeySteps(model, parts)
      : [evidenceStep(parts), keyStep(parts)];
  const respondentSteps = (model.freeBias ? [ABILITY, BIAS] : [ABILITY])
    .flatMap((dimension) => roundsOf(respondents, dimension))
    .map((round) => uniformRespondentStep(parts, round));
  const itemSteps = (model.freeDifficulty ? roundsOf(items, 0) : []).map((round) =>
    uniformDifficultyStep(parts, round),
  );

  const steps = [...keySteps, ...respondentSteps, ...itemSteps];
  // The deviance comes from the last pass along the rows, which must follow every change.
  if (steps.at(-1) !== respondentSteps.at(-1)) steps.push(rowsStep(parts));
  return steps;
}

function printedKeySteps(model: PortableModel, parts: StepParts): Step[] {
  const { state } = parts;
  const evidence = new LineTotals(printedKeyPass(model), state.chains);
  const respondents = createRespondentTable(state.respondents);
  const signedEases = createTable(state.items, 1);
  const values = [planeOf(respondents, NO), planeOf(respondents, YES), signedEases];
  return [
    ({ passes }) => {
      fillRespondents(respondents, state.respondents.current);
      fillSignedEases(signedEases, state);
      return evidence.compute(passes, values);
    },
    keyStep(parts, {
      keyLogOdds(target) {
        target.set(evidence.values);
        addKeyPriors(state, target);
      },
    }),
  ];
}

function uniformRespondentStep({ state, likelihood, streams }: StepParts, round: Round): Step {
  const { respondents } = state;
  return async ({ passes, recorder }) => {
    proposeUniformly(respondents, round, streams);
    weighPrior(respondents, round.dimension);
    await likelihood.compareRespondents(passes);
    respondents.decide(streams, recorder.accepted('respondents'));
  };
}

function uniformDifficultyStep({ state, likelihood, streams }: StepParts, round: Round): Step {
  const { items } = state;
  return async ({ passes, recorder }) => {
    proposeUniformly(items, round, streams);
    weighPrior(items, round.dimension);
    await likelihood.compareItems(passes, 'given');
    items.decide(streams, recorder.accepted('items'));
  };
}

/** Works out the rows' likelihoods where they stand. */
function rowsStep({ state, likelihood }: StepParts): Step {
  return ({ passes }) => {
    state.respondents.stay();
    return likelihood.compareRespondents(passes);
  };
}
