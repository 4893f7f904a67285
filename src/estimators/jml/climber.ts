/**
 * The likelihood's maximum is often at infinite logits, where no slope leads back. So a start
 * approaches it through priors that fade, and its key can change until late.
 */
import { ascend, ROUGH } from '../climbing/ascent.js';
import { Climber, type ClimberSetup } from '../climbing/climber.js';
import { POSTERIOR, type Attempt, type Route, type Summit } from '../climbing/site.js';
import { drawStart } from '../climbing/start.js';

const FADING_WEIGHTS = [0.1, 1e-3];
const WILD_SPREAD = 2.5;

/** It keeps logits finite, at a cost to the log-likelihood of about this for each parameter. */
const LAST_WEIGHT = 1e-5;

/** Finer than this, only that remnant of the priors is being fitted. */
const TOLERANCE = 1e-8;

export class JmlClimber extends Climber {
  constructor(setup: ClimberSetup) {
    super(setup, 'posterior', climb);
  }
}

function* climb(attempt: Attempt): Route<Summit> {
  let point = drawStart(attempt);
  // Priors funnel starts into the broad optima. A narrow one needs wild starts, and little prior.
  const kind = attempt.start % 4;
  const isWild = kind >= 2;
  if (kind === 0) point = (yield* ascend(attempt, point, POSTERIOR, ROUGH)).site.point;
  if (isWild) point = point.map((logit) => WILD_SPREAD * logit);

  const joint = { ...POSTERIOR, temperature: 0 };
  for (const priorWeight of FADING_WEIGHTS.slice(Number(isWild)))
    point = (yield* ascend(attempt, point, { ...joint, priorWeight }, ROUGH)).site.point;
  const summit = yield* ascend(attempt, point, { ...joint, priorWeight: LAST_WEIGHT }, TOLERANCE);
  summit.site.terrain = { ...joint, priorWeight: 0 };
  return summit;
}
