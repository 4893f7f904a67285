/** Remedies that several messages give, each in the terms of the model that was fitted. */
import { cultureCount, type Model } from '../models/model.js';
import { isGcm } from '../models/gcm/model.js';

/** For respondents who share a key in the model, and not in the data. */
export function remedyForCamps(model: Model): string {
  if (!isGcm(model)) return 'try a model with classes of respondents, or with more dimensions';
  return model.data.groups
    ? 'look for camps that cut across the groups, with --cultures in place of --group'
    : `fit again with --cultures ${cultureCount(model) + 1}`;
}

/** Chains disagree where cultures are too few for the camps, but also where one is to spare. */
export function remedyForModes(model: Model): string {
  const cultures = cultureCount(model);
  return isGcm(model) && cultures > 1 && !model.data.groups
    ? `try --cultures ${cultures - 1} and --cultures ${cultures + 1}`
    : remedyForCamps(model);
}

/** The flag that keeps a learned base rate from running away. */
export function steadyBaseRate({
  data,
}: {
  readonly data: { readonly multipleChoice?: boolean };
}): string {
  return data.multipleChoice ? '--base-rate-prior 100000,100000' : '--base-rate 0.5';
}
