/** Simulation-based calibration of the extended model. Each replicate is a job of its own. */
import type { Engine } from '../../../src/engines/engine.js';
import { randomStream } from '../../../src/math/random.js';
import type { GcmPriors } from '../../../src/models/gcm/specification.js';
import { sampleOn } from '../../support/sample-on.js';
import type { Design } from '../calibrate.js';
import { Ranks, type Finding } from '../findings.js';
import { drawReplicate, type CaseName } from './cases.js';
import { quantitiesOf } from './quantities.js';
import { forEachDraw } from './unknowns.js';

/** @param distort Changes the priors that the sampler is told, which makes it wrong. */
export async function calibrateExtended(
  engine: Engine,
  name: CaseName,
  { replicates, sweeps, ...run }: Design,
  distort?: (priors: GcmPriors) => GcmPriors,
): Promise<Finding[]> {
  const ranks = new Ranks();
  for (let replicate = 0; replicate < replicates; replicate++) {
    const seed = `${engine.name} ${name} ${replicate}`;
    const random = randomStream(seed, 'calibration');
    const { truth, model } = drawReplicate(name, random, distort);
    const sample = await sampleOn(engine, model, { ...run, seed, draws: 1, thin: sweeps });

    const all = [quantitiesOf(model, truth)];
    forEachDraw(model, sample.blocks[0], (unknowns) => all.push(quantitiesOf(model, unknowns)));
    // Units take turns, so that a quantity's ranks are independent.
    for (const [quantity, { length }] of Object.entries(all[0])) {
      const values = all.map((quantities) => quantities[quantity][replicate % length]);
      ranks.add(quantity, values, random);
    }
  }
  return ranks.findings();
}
