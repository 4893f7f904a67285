/** Refuses a factor model that no responses could pin down. */
import { counted, quote, quoteSome } from '../../data/phrases.js';
import type { Responses } from '../../data/responses.js';
import { InputError } from '../../platform/errors.js';
import type { FactorSpecification } from './specification.js';

/** With fewer equal responses, the prior keeps a residual off 0. */
const FEWEST_FOR_CONSTANT = 4;

/** Ledermann's bound: with more, there would be more parameters than covariances. */
export function mostFactors(items: number): number {
  return Math.floor((2 * items + 1 - Math.sqrt(8 * items + 1)) / 2);
}

export function requireIdentified(data: Responses, spec: FactorSpecification): void {
  const problem = constantItems(data) ?? (spec.isConfirmatory ? looseFactors : tooMany)(spec);
  if (problem) throw new InputError(problem);
}

function constantItems({ items, byItem: { starts, numbers } }: Responses): string | undefined {
  const constant = items.filter((_, item) => {
    const own = numbers?.subarray(starts[item], starts[item + 1]) ?? [];
    return own.length >= FEWEST_FOR_CONSTANT && own.every((value) => value === own[0]);
  });
  if (constant.length === 0) return;
  return `Every response to ${quoteSome(constant)} is the same, so no factor can explain it. Leave it out.`;
}

function tooMany({ factors, centres: { length } }: FactorSpecification): string | undefined {
  const most = mostFactors(length);
  if (factors.length <= most) return;
  return (
    `${counted(length, 'item')} cannot identify ${counted(factors.length, 'factor')}. ` +
    (most > 0 ? `Use --factors ${most} or fewer.` : 'It takes at least 3 items.')
  );
}

function looseFactors({
  factors,
  isFree,
  centres: { length },
}: FactorSpecification): string | undefined {
  const sizes = isFree.map((own) => own.filter(Boolean).length);
  for (const [at, id] of factors.entries()) {
    if (sizes[at] < 2)
      return `--q-matrix gives the factor ${quote(id)} one item, and cannot tell it from that item's noise. Give it two or more.`;
    const wider = isFree.findIndex(
      (other, place) => place !== at && isFree[at].every((bit, item) => bit <= other[item]),
    );
    if (wider >= 0)
      return `In --q-matrix every item of ${quote(id)} has ${quote(factors[wider])} too, so the two cannot be told apart, since factors may correlate. Give each an item that the other lacks.`;
  }
  const unknowns = sizes.reduce((sum, size, at) => sum + size + at, 0);
  const known = (length * (length - 1)) / 2;
  if (unknowns <= known) return;
  return `--q-matrix leaves ${unknowns} loadings and correlations free, and ${counted(length, 'item')} have only ${counted(known, 'correlation')}. Free fewer, or add items.`;
}
