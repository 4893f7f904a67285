import type { Responses } from '../../data/responses.js';
import { likeliestClasses } from '../../model/start.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import { createModel, type Model } from '../model.js';
import type { Pivot } from '../pivot.js';
import type { ExtendedSpecification } from './specification.js';
import { stateExtended } from './statement.js';

/** statement.ts lists what a draw holds. */
export interface ExtendedModel extends Model {
  readonly specification: ExtendedSpecification;
  readonly freeBias: boolean;
  readonly freeDifficulty: boolean;
  /** How many there are, without "don't know". */
  readonly labels: number;
  /** Each respondent's group, if the responses have groups. */
  readonly knownCultures: Uint8Array | null;
  /** `null` unless cultures are latent. */
  readonly pivot: Pivot | null;
  /** Each respondent's known culture, or their likeliest in the pivot. */
  readonly homes: Uint8Array;
}

/**
 * @param pivot From `findPivot`. Without one, latent cultures are named in order of size, and
 *   chains start with nearly everyone in the first.
 */
export function createExtendedModel(
  data: Responses,
  specification: ExtendedSpecification,
  pivot?: Pivot,
): ExtendedModel {
  const { name, cultures } = specification;
  const respondents = data.respondents.length;
  const knownCultures = data.groups?.ofRespondent ?? null;
  const isLatent = cultures > 1 && knownCultures === null;
  const ownPivot = isLatent ? (pivot ?? new Array<number>(cultures * respondents).fill(0)) : null;
  const model = createModel(name, data, 'adaptive', (statement) => {
    stateExtended(statement, specification, ownPivot);
  });
  return {
    ...model,
    ...GCM_VARIANTS[name],
    specification,
    labels: data.labels.length,
    knownCultures,
    pivot: ownPivot,
    homes: knownCultures ?? likeliestClasses(ownPivot ?? [], respondents),
  };
}
