import { readFileSync } from 'node:fs';
import { createResponses } from '../../src/data/responses.js';
import { randomStream } from '../../src/math/random.js';
import { planSweep } from '../../src/model/sweep/plan.js';
import { gatherScalar, drawCount } from '../../src/models/draws.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { DEFAULT_PRIORS } from '../../src/models/gcm/specification.js';
import { drawResponses, drawState } from '../../bench/oracle/gcm.js';

export { sampleOn } from '../../bench/support/sample-on.js';

export const MODEL_NAMES = ['gcm3', 'gcm2g', 'gcm2d', 'gcm1'];

export const MEDICAL_EXACT = JSON.parse(readFileSync('examples/medical-exact.json', 'utf8'));

export function specificationOf(name, { fixedBaseRate = null, ...priors } = {}) {
  return { name, fixedBaseRate, priors: { ...DEFAULT_PRIORS, ...priors } };
}

export function simulatedModel(specification, respondents, items, density = 1, seed = 'data') {
  const random = randomStream(seed, 'simulation');
  const truth = drawState(specification, respondents, items, random);
  return createGcmModel(drawResponses(truth, density, random), specification);
}

/** The same model, with the steps that sparse data would have. */
export function withBusySide(model, busySide) {
  const program = planSweep({ ...model.posterior, busySide }, model.sampler);
  return { ...model, program: () => program };
}

/** `cell(respondent, item)` gives 0, 1, null, or a list of repeated responses. */
export function responsesOf(respondents, items, cell) {
  const list = { respondent: [], item: [], label: [] };
  for (let respondent = 0; respondent < respondents; respondent++) {
    for (let item = 0; item < items; item++) {
      for (const label of [cell(respondent, item) ?? []].flat()) {
        list.respondent.push(respondent);
        list.item.push(item);
        list.label.push(label);
      }
    }
  }
  const ids = (length) => Array.from({ length }, (_, index) => String(index + 1));
  return createResponses(
    { respondents: ids(respondents), items: ids(items), labels: ['0', '1'] },
    list,
  );
}

/** One scalar's draws, as `[draw][chain]`. */
export function drawsOf(blocks, kind, scalar) {
  const values = new Float64Array(drawCount(blocks) * blocks[0].chains);
  gatherScalar(blocks, kind, scalar, values);
  return values;
}

export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
