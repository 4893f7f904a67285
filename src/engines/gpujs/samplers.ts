import type { AnyModel } from '../engine.js';
import type { PortableModel } from '../threaded-chains.js';
import { extendedSampler } from './extended/sampler.js';
import { gcmSampler } from './gcm/sampler.js';
import type { Sampler } from './sampler.js';

/** Each family's sampler. */
export function samplerFor(model: PortableModel<AnyModel>): Sampler {
  switch (model.family) {
    case 'gcm':
      return gcmSampler(model);
    case 'extended':
      return extendedSampler(model);
  }
}
