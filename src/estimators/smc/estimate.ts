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

  let taken = 0;
  const beforeStage = (): void => {
    if (performance.now() <= setup.deadline) return;
    const place =
      taken < work.length
        ? `after ${taken} of ${work.length} respondents`
        : 'in the stages after the last respondent';
    throw new InputError(
      `--time-limit ran out ${place}, and a filter has no answer for all until its end. Raise it, or use fewer --particles.`,
    );
  };

  const filter = await ParticleFilter.start(frame, { ...setup, beforeStage });
  try {
    let done = 0;
    for (const id of data.respondents) {
      await filter.add(id, rowOf(data.byRespondent, taken));
      done += work[taken++];
      setup.onProgress?.(done / total);
    }
    return await filter.estimate();
  } finally {
    filter.release();
  }
};
