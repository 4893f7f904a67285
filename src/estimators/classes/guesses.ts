/** A search for the posterior's modes, before any chain starts. A chain would stay in the first that it met. */
import type { Responses } from '../../data/responses.js';
import { stateLatentClass } from '../../models/classes/latent-class.js';
import type { ClassSpecification } from '../../models/classes/parts.js';
import { createModel } from '../../models/model.js';
import { Threads } from '../../platform/threads.js';
import { Landscape } from '../climbing/landscape.js';
import { search } from '../climbing/search.js';
import type { EstimatorSetup } from '../estimator.js';
import { objectiveOf } from '../objective/objective.js';

export interface Guesses extends Required<Pick<ClassSpecification, 'guesses'>> {
  /** How many starts ended at each mode, the highest first. */
  readonly census: readonly number[];
}

/** A mode whose log density is further below the highest has next to none of the posterior. */
const DEEPEST_RIVAL = 5;
const MOST_GUESSES = 4;

/** Of latent classes. They lie towards the corners of partial memberships, and so serve for those too. */
export async function guessClasses(
  data: Responses,
  specification: ClassSpecification,
  { seed, signal }: Pick<EstimatorSetup, 'seed' | 'signal'>,
): Promise<Guesses> {
  const { posterior } = createModel('', data, 'adaptive', (model) => {
    stateLatentClass(model, specification);
  });
  const landscape = new Landscape(objectiveOf(posterior, { integrates: true, priors: 'all' }));
  const method = { objectiveName: 'log posterior', route: 'direct', mostStarts: 32 } as const;
  const threads = new Threads(1);
  const setup = { seed, signal, threads, engine: 'simd', deadline: Infinity } as const;
  const { optima } = await search(method, landscape, data, setup);
  const guesses = optima
    .filter(({ objective }) => objective > optima[0].objective - DEEPEST_RIVAL)
    .slice(0, MOST_GUESSES)
    .map(({ point }) =>
      [...landscape.chancesAt(point).values()][0].flatMap((own) =>
        Array.from(own, (chance) => Math.round(100 * chance) / 100),
      ),
    );
  return { guesses, census: optima.map(({ starts }) => starts) };
}
