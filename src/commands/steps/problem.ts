/** From what a fit names to a model of its responses. */
import type { Responses } from '../../data/responses.js';
import type { AnyModel } from '../../engines/engine.js';
import type { GcmConstraints } from '../../models/gcm/constraints.js';
import type { GcmName } from '../../models/gcm/specification.js';
import { refuseExtensions } from '../../options/extensions.js';
import { loadConstraints, loadResponses } from '../../options/load.js';
import type { ChosenMethod, ChosenModel, Input } from '../../options/parse.js';
import type { Request } from '../../options/request.js';
import type { Settings } from '../../options/settings.js';
import { loadTruth, type Truth } from '../../options/truth.js';
import { chooseFamily, loadFamily } from '../families/families.js';

/** All that is read. */
export interface Study {
  readonly data: Responses;
  readonly constraints: GcmConstraints | undefined;
  readonly truth: Truth | null;
}

/** A model of some responses, and how to fit it. */
export interface Problem {
  readonly model: AnyModel;
  readonly settings: Settings;
  readonly method: ChosenMethod;
}

/** @param variant The model that the constraints must suit. */
export async function readStudy(input: Input, variant: GcmName): Promise<Study> {
  const { signal } = input.reading;
  const data = await loadResponses(input.source, input.reading);
  const constraints = await loadConstraints(variant, data, { ...input.constraints, signal });
  const truth = await loadTruth(data, { truth: input.truth, signal }, constraints?.known);
  return { data, constraints, truth };
}

/** @throws InputError if the model or the method does not suit the responses. */
export async function poseProblem(
  { data, constraints, truth }: Study,
  { specification, options }: ChosenModel,
  method: ChosenMethod,
  request?: Request,
): Promise<Problem> {
  const { name, seed } = method;
  if (name !== 'mcmc') refuseExtensions(data, `--method ${name}`, 'Use --method mcmc for these.');
  const family = await loadFamily(chooseFamily(data, options));
  const own = family.specify(data, {
    specification: { ...specification, constraints },
    options,
    seed,
  });
  return { model: family.create(data, own), settings: { ...own, request, seed, truth }, method };
}
