/** The extended model's sweep, put together from its steps. docs/extensions.md describes it. */
import type { Position } from '../../../models/model.js';
import type { Cohort } from '../host/cohort.js';
import type { Sampler, Step, Sweep } from '../sampler.js';
import { layOutCells, type CellLayout } from './cells.js';
import { drawWriter } from './draw-writer.js';
import { FramedProposer } from './frames.js';
import { glideStep } from './glide.js';
import { itemStep } from './item-step.js';
import { JointMove } from './joint-move.js';
import { baseRateStep, sortKeys } from './key-priors.js';
import { createParts, type StepParts } from './parts.js';
import { populationSteps } from './population-steps.js';
import { relabelStep } from './relabel.js';
import { respondentStep } from './respondent-step.js';
import { shiftStep } from './shift.js';
import { followMemberships, type Model } from './state.js';
import { canTilt, tiltStep } from './tilt.js';

export function extendedSampler(model: Model): Sampler {
  const cells = layOutCells(model);
  const keyKinds = sortKeys(model);
  const { copies, rows, columns } = cells;
  const units = copies * Math.max(rows.labels.length, columns.labels.length);
  return {
    passes: [columns.pass, rows.pass],
    largestTable: { units, planes: 1 },
    createSweep: (cohort, starts) =>
      createSweep(createParts(model, cells, keyKinds, cohort), cells, cohort, starts),
  };
}

function createSweep(
  parts: StepParts,
  cells: CellLayout,
  cohort: Cohort,
  starts: readonly Position[],
): Sweep {
  const { state, streams, keyPriors, probabilities } = parts;
  const { model, chains, respondents, items } = state;
  const { hierarchical, fixedBaseRate } = model.specification;
  const groups = model.freeDifficulty ? [...respondents, items] : respondents;
  starts.forEach((start, chain) => {
    groups.forEach((group, index) => {
      group.place('current', chain, start[index]);
    });
    start[groups.length].forEach((culture, respondent) => {
      state.memberships[respondent * chains + chain] = culture;
    });
  });

  const proposers = groups.map((group) => new FramedProposer(state, group, cohort));
  const glide = model.glides ? glideStep(parts, cells) : null;
  const steps: Step[] = [
    // The memberships may have been restored since the last sweep.
    () => {
      followMemberships(state);
    },
    ...(glide ? [glide.step] : []),
    itemStep(parts, proposers.at(respondents.length)),
    respondentStep(parts, proposers.slice(0, respondents.length)),
  ];
  const move = new JointMove(parts);
  if (canTilt(state)) steps.push(tiltStep(parts, move));
  if (hierarchical) steps.push(...populationSteps(parts, move));
  if (model.hasShift) steps.push(shiftStep(parts, move));
  if (fixedBaseRate === null) steps.push(baseRateStep(state, keyPriors, streams));
  if (model.pivot !== null) steps.push(relabelStep(parts, model.pivot));
  steps.push(({ recorder }) => {
    recorder.addProbabilities(probabilities);
  });

  return {
    proposers,
    steps,
    state: [
      ...groups.flatMap(({ current }) => [current.logits, current.odds]),
      ...new Set(state.axes.map(({ locations }) => locations)),
      ...Object.values(state.populations).map(({ scales }) => scales),
      state.memberships,
      state.baseRates,
      state.shares,
      ...(glide?.state ?? []),
    ],
    record: drawWriter(parts),
  };
}
