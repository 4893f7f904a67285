/** Monte Carlo EM, as docs/internals/estimators.md describes it. */
import { momentsOfEvents } from '../../diagnostics/chain-moments.js';
import { findModes } from '../../diagnostics/modes.js';
import { LANES } from '../../engines/simd/image.js';
import { sigmoid } from '../../math/special.js';
import type { Warning } from '../../platform/errors.js';
import { sweepCost } from '../../sampling/cost.js';
import type { Estimator, Marginals } from '../estimator.js';
import { countKeyDifferences, pointMarginals } from '../figures.js';
import { Crew } from '../particles/crew.js';
import { frameOf } from '../particles/frame.js';
import { marginalsOf, meanOf } from '../particles/marginals.js';
import { requireSimd } from '../simd-only.js';
import { Chains, type Sample } from './chains.js';
import { Climb } from './climb.js';

/** Large data has the fewer chains, because each must warm up, and their noise matters less. */
const [FEWEST_CHAINS, MOST_CHAINS] = [16, 64];
const COST_OF_LARGE_DATA = 20_000;

/** Draws of the respondents at the estimate: as many as fit, between these bounds. */
const [FEWEST_DRAWS, MOST_DRAWS] = [256, 4096];
const DRAWN_RESPONSES = 2e8;
const FEWEST_ROUNDS = 16;

const NOISE_WARNING: Warning = {
  code: 'not-converged',
  message:
    'The estimates were still moving after the last iteration, so they may be off. Raise --starts, which gives each iteration more chains, or use --method mcmc.',
};

const LATE_WARNING: Warning = {
  code: 'not-converged',
  message:
    'The time limit came before the estimates had settled, so they may be off. Raise --time-limit.',
};

const RUNAWAY_WARNING: Warning = {
  code: 'base-rate-held',
  message:
    'With a difficulty estimated for each item, the base rate ran toward a key with one answer for every item. ' +
    'So it was held where it stood before the difficulties were estimated, and this is not the overall maximum. ' +
    'The items have too few responses for this method: use --method mcmc or --model gcm2d, or fix the rate, as with --base-rate 0.5.',
};

export const estimateByMcem: Estimator = async ({ data, specification }, setup) => {
  const engine = requireSimd('mcem', setup);
  const frame = frameOf(specification, data.items.length);
  const respondents = data.respondents.length;
  const cost = sweepCost(data);
  const wanted = setup.starts ?? (cost > COST_OF_LARGE_DATA ? FEWEST_CHAINS : MOST_CHAINS);
  const bundles = Math.ceil(wanted / LANES);
  const chains = bundles * LANES;
  const draws = Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, DRAWN_RESPONSES / cost));

  const { count, byRespondent, byItem } = data;
  const crew = await Crew.start(
    setup.threads,
    bundles,
    { module: 'estimators/mcem/chains.js', type: Chains },
    { frame, lines: { count, byRespondent, byItem }, seed: setup.seed },
  );
  try {
    const climb = new Climb(frame, respondents, crew, setup);
    const { request, iterations, converged, ranAway } = await climb.run();
    const isLate = performance.now() > setup.deadline;
    const rounds = Math.max(FEWEST_ROUNDS, isLate ? 0 : Math.ceil(draws / chains));
    const samples = await crew.ask((member) => member.call('sample', request, rounds));

    const modes = groupByKey(samples);
    const marginals = (dimension: number): Marginals =>
      marginalsOf(
        modes[0].map(({ logits }) => logits[dimension]),
        modes[0].map(() => 1 / modes[0].length),
        respondents,
      );
    const { difficulty, baseRate } = request.parameters;
    const keys = modes.map((mode) => meanOf(mode.map(({ probabilityYes }) => probabilityYes)));
    return {
      engine,
      reals: {
        ability: marginals(0),
        ...(frame.dimensions > 1 && { bias: marginals(1) }),
        ...(difficulty.length > 0 && { difficulty: pointsAt(difficulty) }),
        ...(specification.fixedBaseRate === null && { baseRate: pointsAt([baseRate]) }),
      },
      probabilities: keys[0].map((probability) => Math.min(1, probability)),
      meanDeviance: null,
      search: {
        converged,
        starts: chains,
        iterations,
        objectiveName: 'marginal log posterior',
        // EM climbs it without ever finding its value.
        objective: null,
        optima: modes.map(({ length }, mode) => ({
          starts: length,
          objective: null,
          keyDifferences: countKeyDifferences(keys[mode], keys[0]),
        })),
      },
      filter: null,
      warnings: [
        ...(converged ? [] : [isLate ? LATE_WARNING : NOISE_WARNING]),
        ...(ranAway ? [RUNAWAY_WARNING] : []),
        ...modeWarnings(modes),
      ],
    };
  } finally {
    crew.release();
  }
};

function pointsAt(logits: Iterable<number>): Marginals {
  return pointMarginals(Float64Array.from(logits, sigmoid));
}

/** The largest group first. */
function groupByKey(samples: readonly Sample[]): Sample[][] {
  const chains = samples.length;
  const keys = Float32Array.from(
    { length: chains * samples[0].probabilityYes.length },
    (_, slot) => samples[slot % chains].probabilityYes[Math.floor(slot / chains)],
  );
  const modes = findModes([momentsOfEvents(keys, chains)], [...samples.keys()]);
  return modes.map((mode) => mode.map((chain) => samples[chain]));
}

function modeWarnings(modes: readonly Sample[][]): Warning[] {
  if (modes.length === 1) return [];
  const message =
    `The chains settled on ${modes.length} different keys. The key and the respondents are those of the ${modes[0].length} chains in the largest group, ` +
    'but any difficulties and base rate were fitted to all. The respondents may fall into camps: try --cultures 2, with --method mcmc.';
  return [{ code: 'multiple-modes', message }];
}
