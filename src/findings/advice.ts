/** Remedies that several messages give, each in the terms of the model that was fitted. */
import { cultureCount, type Model } from '../models/model.js';
import { isGcm } from '../models/gcm/model.js';
import { flagsOf } from '../options/command.js';
import type { Request } from '../options/request.js';

function takesCultures(model: Model): boolean {
  return 'cultures' in model.posterior.graph.axes || isGcm(model);
}

/** For respondents who share a key in the model, and not in the data. */
export function remedyForCamps(model: Model): string {
  const { classes } = model.posterior.graph.axes;
  if (typeof classes === 'number') return 'let "condorcet compare --classes" choose their number';
  if (!takesCultures(model))
    return 'try a model with classes of respondents, or with more dimensions';
  return model.data.groups
    ? 'look for camps that cut across the groups, with --cultures in place of --group'
    : `fit again with --cultures ${cultureCount(model) + 1}`;
}

/** Chains disagree where cultures are too few for the camps, but also where one is to spare. */
export function remedyForModes(model: Model): string {
  const cultures = cultureCount(model);
  return takesCultures(model) && cultures > 1 && !model.data.groups
    ? `try --cultures ${cultures - 1} and --cultures ${cultures + 1}`
    : remedyForCamps(model);
}

interface OfData {
  readonly data: { readonly multipleChoice?: boolean };
}

/** The options that keep a learned base rate from running away. */
export function steadyBaseRateOptions({ data }: OfData): Request['options'] {
  return data.multipleChoice
    ? { baseRatePrior: [100000, 100000] }
    : { baseRate: 0.5, baseRatePrior: undefined };
}

export function steadyBaseRate(model: OfData): string {
  return flagsOf(steadyBaseRateOptions(model));
}
