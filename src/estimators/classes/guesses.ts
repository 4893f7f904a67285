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
import { searchBound } from './variational.js';

export interface Guesses extends Required<Pick<ClassSpecification, 'guesses'>> {
  /** How many starts ended at each mode, the highest first. */
  readonly census: readonly number[];
}

type Guesser = (
  data: Responses,
  specification: ClassSpecification,
  setup: Pick<EstimatorSetup, 'seed' | 'signal'>,
) => Promise<Guesses>;

/** A mode whose log density is further below the highest has next to none of the posterior. */
const DEEPEST_RIVAL = 5;
const MOST_GUESSES = 4;

export const guessClasses: Guesser = async (data, specification, { seed, signal }) => {
  const { posterior } = createModel('', data, 'adaptive', (model) => {
    stateLatentClass(model, specification);
  });
  const landscape = new Landscape(objectiveOf(posterior, { integrates: true, priors: 'all' }));
  const method = { objectiveName: 'log posterior', route: 'direct', mostStarts: 32 } as const;
  const threads = new Threads(1);
  const setup = { seed, signal, threads, engine: 'simd', deadline: Infinity } as const;
  const { optima } = await search(method, landscape, data, setup);
  return guessesAt(optima, ({ point }) => [...landscape.chancesAt(point).values()][0]);
};

export const guessGrades: Guesser = async (data, specification, { seed, signal }) => {
  const { optima } = await searchBound(data, specification, { seed, signal, deadline: Infinity });
  return guessesAt(optima, ({ memberships }) => memberships);
};

function guessesAt<Optimum extends Readonly<Record<'objective' | 'starts', number>>>(
  optima: readonly Optimum[],
  membershipsAt: (optimum: Optimum) => readonly Float64Array[],
): Guesses {
  const guesses = optima
    .filter(({ objective }) => objective > optima[0].objective - DEEPEST_RIVAL)
    .slice(0, MOST_GUESSES)
    .map((optimum) =>
      membershipsAt(optimum).flatMap((own) =>
        Array.from(own, (part) => Math.round(100 * part) / 100),
      ),
    );
  return { guesses, census: optima.map(({ starts }) => starts) };
}
