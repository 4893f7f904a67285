import { InputError } from '../../platform/errors.js';
import type { Estimator } from '../estimator.js';
import { frameOf } from '../particles/frame.js';
import { ParticleFilter, particleCount } from './filter.js';
import { rowOf } from './seen.js';
import { refuseHugeJob, workByRespondent } from './size.js';

export const estimateBySmc: Estimator = async ({ data, specification }, setup) => {
  const frame = frameOf(specification, data.items.length);
  const work = workByRespondent(frame, data);
  const total = work.reduce((sum, value) => sum + value, 0);
  refuseHugeJob(frame, work.length, particleCount(setup.particles), total, setup);

  const filter = await ParticleFilter.start(frame, setup);
  try {
    let done = 0;
    for (const [respondent, id] of data.respondents.entries()) {
      if (performance.now() > setup.deadline) {
        throw new InputError(
          `--time-limit ran out after ${respondent} of ${work.length} respondents, and a filter has no answer for all until its end. Raise it, or use fewer --particles.`,
        );
      }
      await filter.add(id, rowOf(data.byRespondent, respondent));
      done += work[respondent];
      setup.onProgress?.(done / total);
    }
    return await filter.estimate();
  } finally {
    filter.release();
  }
};
