import type { GcmModel } from '../../models/gcm/model.js';
import { InputError } from '../../platform/errors.js';
import type { Estimator } from '../estimator.js';
import { frameOf } from '../particles/frame.js';
import { particleCount } from './filter.js';
import { filterInOrder, weighRivals } from './rivals.js';
import { refuseHugeJob, workByRespondent } from './size.js';

export const estimateBySmc: Estimator<GcmModel> = async (model, setup) => {
  const { data, specification } = model;
  const frame = frameOf(specification, data.items.length);
  const work = workByRespondent(frame, data);
  const total = work.reduce((sum, value) => sum + value, 0);
  refuseHugeJob(frame, work.length, particleCount(setup.particles), total, setup);

  let [taken, done] = [0, 0];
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
  const afterRespondent = (): void => {
    done += work[taken++];
    setup.onProgress?.(done / total);
  };

  const timed = { ...setup, beforeStage };
  const first = await filterInOrder(model, [...work.keys()], timed, afterRespondent);
  return weighRivals(model, first, timed);
};
