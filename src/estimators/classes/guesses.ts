/** A search for the posterior's modes, before any chain starts. A chain would stay in the first that it met. */
import type { Responses } from '../../data/responses.js';
import { stateLatentClass } from '../../models/classes/latent-class.js';
import type { ClassSpecification } from '../../models/classes/parts.js';
import { createModel } from '../../models/model.js';
import { Threads } from '../../platform/threads.js';
import { Landscape } from '../climbing/landscape.js';
import { search, type Found } from '../climbing/search.js';
import type { EstimatorSetup } from '../estimator.js';
import { objectiveOf } from '../objective/objective.js';

export interface Guesses extends Required<Pick<ClassSpecification, 'guesses'>> {
  /** How many starts ended at each mode, the highest first. */
  readonly census: readonly number[];
}

type Setup = Pick<EstimatorSetup, 'seed' | 'signal' | 'starts'>;

/** A mode whose log density is further below the highest has next to none of the posterior. */
const DEEPEST_RIVAL = 5;
const MOST_GUESSES = 4;

/** Of latent classes. They lie towards the corners of partial memberships, and so serve for those too. */
export async function guessClasses(
  data: Responses,
  specification: ClassSpecification,
  setup: Setup,
): Promise<Guesses> {
  const { optima, landscape } = await searchClasses(data, specification, 'all', setup);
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

/** On the calling thread alone. @param priors With `needed`, it is maximum likelihood. */
export async function searchClasses(
  data: Responses,
  specification: ClassSpecification,
  priors: 'all' | 'needed',
  setup: Setup,
): Promise<Found & { landscape: Landscape }> {
  const { posterior } = createModel('', data, 'adaptive', (model) => {
    stateLatentClass(model, specification);
  });
  const landscape = new Landscape(objectiveOf(posterior, { integrates: true, priors }));
  const method = { objectiveName: '', route: 'direct', mostStarts: 32 } as const;
  const own = { ...setup, threads: new Threads(1), engine: 'simd', deadline: Infinity } as const;
  return { ...(await search(method, landscape, data, own)), landscape };
}
