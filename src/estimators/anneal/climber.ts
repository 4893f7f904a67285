import { ascend, FINE, ROUGH } from '../climbing/ascent.js';
import { Climber, type ClimberSetup } from '../climbing/climber.js';
import { POSTERIOR, type Attempt, type Route, type Summit } from '../climbing/site.js';
import { drawStart } from '../climbing/start.js';
import { TemperedChain } from './chain.js';

/** The temperature falls geometrically between these. At 1, a chain draws from the posterior. */
const HOTTEST = 1.5;
const COLDEST = 0.05;
const LEVELS = 30;
const MOVES_PER_LEVEL = 3;

/** A learned base rate stays at ½ for this many levels, or it can run away to a constant key. */
const HELD_LEVELS = 4;

export class AnnealClimber extends Climber {
  constructor(setup: ClimberSetup) {
    super(setup, 'posterior', anneal);
  }
}

function* anneal(attempt: Attempt): Route<Summit> {
  // On large data, a chain that began far from every optimum would have all its moves rejected.
  const hot = { ...POSTERIOR, temperature: HOTTEST, holdsBaseRate: true };
  const { site } = yield* ascend(attempt, drawStart(attempt), hot, ROUGH);

  const chain = new TemperedChain(site.point, hot, attempt.random);
  for (let level = 0; level < LEVELS && !attempt.isLate; level++) {
    const temperature = HOTTEST * (COLDEST / HOTTEST) ** (level / (LEVELS - 1));
    yield* chain.enter({ ...POSTERIOR, temperature, holdsBaseRate: level < HELD_LEVELS });
    for (let move = 0; move < MOVES_PER_LEVEL; move++) yield* chain.move();
    attempt.iterations += MOVES_PER_LEVEL;
  }
  return yield* ascend(attempt, chain.point, { ...POSTERIOR, temperature: 0 }, FINE);
}
