/** Turns ids into indices, and refuses constraints that cannot all hold. */
import { loadValues } from '../data/answers.js';
import type { Responses } from '../data/responses.js';
import { isFixed, type UnitPrior } from '../models/beta-prior.js';
import type { ByUnit, GcmConstraints, UnitParameter } from '../models/gcm/constraints.js';
import { GCM_VARIANTS, isGcmName } from '../models/gcm/specification.js';
import { InputError } from '../platform/errors.js';
import type { ConstraintOptions, Priors } from './constraints.js';
import { Ids } from './ids.js';
import { loadPriors } from './priors-file.js';

/** What a flag or a file says of one parameter. */
interface Claim {
  readonly unit: number;
  readonly prior: UnitPrior;
  readonly by: string;
}

const NEUTRAL = 0.5;

export async function resolveConstraints(
  model: string,
  data: Responses,
  options: ConstraintOptions & { readonly signal?: AbortSignal },
): Promise<GcmConstraints> {
  const { anchor, fixBias = [], order = [], signal } = options;
  const file = await loadPriors(options.priors ?? {}, signal);
  const respondents = new Ids('respondent', data.respondents);
  const items = new Ids('item', data.items);

  const settle = (parameter: UnitParameter, ids: Ids, neutral: Claim[]): ByUnit<UnitPrior> => {
    const claims = [...neutral, ...claimsIn(file, parameter, ids)];
    return reconcile(model, parameter, ids, claims);
  };
  const constraints: GcmConstraints = {
    ability: settle('ability', respondents, []),
    bias: settle('bias', respondents, atNeutral(fixBias, respondents, '--fix-bias')),
    difficulty: settle(
      'difficulty',
      items,
      atNeutral(anchor === undefined ? [] : [anchor], items, '--anchor'),
    ),
    keyPriors: Object.fromEntries(items.resolveKeys(file.priors.key, `"key" in ${file.name}`)),
    known: await loadKnown(data, options),
    order: respondents.resolve(order, '--order'),
  };
  checkOrder(constraints, respondents, file.name);
  return constraints;
}

function atNeutral(given: readonly (string | number)[], ids: Ids, by: string): Claim[] {
  return ids.resolve(given, by).map((unit) => ({ unit, prior: NEUTRAL, by }));
}

function claimsIn(
  { name, priors }: { name: string; priors: Priors },
  parameter: UnitParameter,
  ids: Ids,
): Claim[] {
  return ids.resolveKeys(priors[parameter], `"${parameter}" in ${name}`).map(([unit, given]) => ({
    unit,
    prior: typeof given === 'number' ? given : { alpha: given[0], beta: given[1] },
    by: name,
  }));
}

function isFree(model: string, parameter: UnitParameter): boolean {
  if (!isGcmName(model)) return true;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[model];
  return { ability: true, bias: freeBias, difficulty: freeDifficulty }[parameter];
}

/** To fix a parameter twice at one value is no contradiction, so one command suits every variant. */
function reconcile(
  model: string,
  parameter: UnitParameter,
  ids: Ids,
  claims: readonly Claim[],
): ByUnit<UnitPrior> {
  const ofVariant = isFree(model, parameter) ? null : { prior: NEUTRAL, by: `--model ${model}` };
  const settled = new Map<number, Claim>();
  for (const claim of claims) {
    const earlier = ofVariant ?? settled.get(claim.unit);
    if (!earlier) settled.set(claim.unit, claim);
    else if (earlier.prior !== claim.prior) {
      throw new InputError(
        `The ${parameter} of ${ids.quoted(claim.unit)} is ${describe(earlier)}, and ${describe(claim)}. Drop one of them.`,
      );
    }
  }
  return Object.fromEntries(Array.from(settled, ([unit, { prior }]) => [unit, prior]));
}

function describe({ prior, by }: Omit<Claim, 'unit'>): string {
  return isFixed(prior)
    ? `fixed at ${prior} by ${by}`
    : `given a Beta(${prior.alpha}, ${prior.beta}) prior by ${by}`;
}

async function loadKnown(
  data: Responses,
  { known, signal }: ConstraintOptions & { readonly signal?: AbortSignal },
): Promise<ByUnit<number>> {
  if (known === undefined) return {};
  const labels = await loadValues(known, '--known', data, { signal });
  return Object.fromEntries(
    labels.flatMap((label, item) => (label === null ? [] : [[item, label]])),
  );
}

/** The fixed abilities in an order must themselves descend. */
function checkOrder({ order, ability }: GcmConstraints, ids: Ids, fileName: string): void {
  let above: { respondent: number; value: number } | undefined;
  for (const respondent of order) {
    const value = ability[respondent];
    if (!isFixed(value)) continue;
    if (above && above.value <= value) {
      throw new InputError(
        `--order puts ${ids.quoted(above.respondent)} above ${ids.quoted(respondent)}, but ${fileName} ` +
          `fixes their abilities at ${above.value} and ${value}. Change one of them.`,
      );
    }
    above = { respondent, value };
  }
}
