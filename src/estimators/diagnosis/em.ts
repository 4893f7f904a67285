/** Marginal maximum likelihood with a free share for each pattern of skills, from many starts. */
import { randomStream } from '../../math/random.js';
import type { Design } from '../../models/diagnosis/profiles.js';
import type { Warning } from '../../platform/errors.js';
import { takeTurns } from '../../platform/threads.js';
import { ascend } from '../climbing/ascent.js';
import { stoppingWarnings } from '../climbing/search.js';
import type { Estimator, EstimatorSetup } from '../estimator.js';
import { POSTERIOR } from '../objective/surface.js';
import { requireSimd } from '../simd-only.js';
import { describe } from './solution.js';
import { PatternSurface } from './surface.js';

/** The default is as many as keep starts × respondents × patterns under this work. */
const STARTS = { most: 32, fewest: 4, work: 5e6 };

/** Of the log-likelihood's size: the least that a step must promise, for a start and then for the best. */
const TOLERANCE = { start: 1e-8, best: 1e-11 };

/** Two climbs end at one optimum if their heights are this close, or all their chances. */
const SAME = { objective: 0.01, chance: 0.01 };

/**
 * Where there are several optima, the starts after this share of them begin near the best so far (basin
 * hopping). Some of their chances are drawn afresh, and the rest are pulled a little towards such a draw.
 */
const HOPS = { after: 0.25, fresh: 0.3, pull: 0.2 };

interface Optimum {
  readonly point: Float64Array;
  readonly chances: Float64Array;
  readonly objective: number;
  readonly iterations: number;
  readonly converged: boolean;
}

export function patternEm(design: Design): Estimator {
  return async (model, setup) => {
    const engine = requireSimd('em', setup);
    const surface = new PatternSurface(design, model);
    const affordable = STARTS.work / (model.data.respondents.length * 2 ** design.skills.length);
    const { starts = Math.max(STARTS.fewest, Math.min(STARTS.most, Math.floor(affordable))) } =
      setup;
    const { endings, warnings } = await search(surface, starts, setup);

    const optima: (Optimum & { starts: number })[] = [];
    for (const ending of endings) {
      const same = optima.find(({ objective }) => objective - ending.objective < SAME.objective);
      if (same) same.starts++;
      else optima.push({ ...ending, starts: 1 });
    }
    const isLate = (): Promise<boolean> =>
      takeTurns(setup.signal).then(() => performance.now() >= setup.deadline);
    const [best] = optima;
    const attempt = { surface, iterations: best.iterations, isLate };
    const { point, objective } = (await ascend(attempt, best.point, POSTERIOR, TOLERANCE.best))
      .site;
    const [{ converged }, { iterations }] = [(optima[0] = { ...best, objective }), attempt];
    const solution = await describe(surface, design, model, point, setup);
    return {
      ...solution,
      engine,
      // By convention, every pattern's share counts, though some cannot be told apart.
      likelihood: {
        logLikelihood: objective,
        parameters: surface.angles + 2 ** design.skills.length - 1,
      },
      meanDeviance: null,
      search: {
        ...{ converged, starts: endings.length, iterations, objective },
        objectiveName: 'marginal log-likelihood',
        optima: optima.map(({ starts, objective }) => ({ starts, objective, keyDifferences: 0 })),
      },
      filter: null,
      warnings: [...warnings, ...solution.warnings],
    };
  };
}

/** A climb that comes to the foot of an optimum already found is counted there. @returns The best first. */
async function search(
  surface: PatternSurface,
  starts: number,
  { seed, deadline, signal, onProgress }: EstimatorSetup,
): Promise<{ endings: Optimum[]; warnings: Warning[] }> {
  const endings: Optimum[] = [];
  const isLate = (): boolean => performance.now() >= deadline;
  const reached = (): Optimum | undefined =>
    endings.find(({ chances }) =>
      chances.every((chance, cell) => Math.abs(chance - surface.chances[cell]) < SAME.chance),
    );
  do {
    const attempt = {
      surface,
      iterations: 0,
      isLate: () => takeTurns(signal).then(() => isLate() || reached() !== undefined),
    };
    const [best, worst] = [endings.at(0), endings.at(-1)];
    const isRugged = best && worst && best.objective - worst.objective > SAME.objective;
    const hops = isRugged && endings.length >= HOPS.after * starts;
    const start = startAt(surface, seed, endings.length, hops ? best.point : undefined);
    const { site, converged } = await ascend(attempt, start, POSTERIOR, TOLERANCE.start);
    const [{ point, objective }, { iterations }] = [site, attempt];
    const own = { point, objective, iterations, converged, chances: surface.chances.slice() };
    endings.push(converged ? own : (reached() ?? own));
    endings.sort((first, second) => second.objective - first.objective);
    onProgress?.(endings.length / starts);
  } while (endings.length < starts && !isLate());

  const wasCutShort =
    isLate() && (endings.length < starts || endings.some((each) => !each.converged));
  return { endings, warnings: stoppingWarnings(endings[0], endings, starts, wasCutShort) };
}

/** The shares are equal. The first start has every chance at 0.2, and all have skills that help. */
function startAt(
  { angles, profiles, stretches }: PatternSurface,
  seed: string,
  number: number,
  near?: Float64Array,
): Float64Array {
  const random = number === 0 ? () => 0.5 : randomStream(seed, `start ${number}`);
  const patterns = profiles.flat().length;
  return stretches.map((_, at) => {
    if (at >= angles) return Math.sqrt(profiles[at - angles].length / patterns);
    const drawn = Math.asin(Math.sqrt(0.02 + 0.72 * random() ** 2));
    if (near === undefined || random() < HOPS.fresh) return drawn;
    return HOPS.pull * drawn + (1 - HOPS.pull) * Math.asin(Math.abs(Math.sin(near[at])));
  });
}
