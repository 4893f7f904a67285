import { Climber, type ClimberSetup } from '../climbing/climber.js';
import { drawStart, holdThenAscend } from '../climbing/start.js';
import { startingFactors } from './factors.js';

export class VariationalClimber extends Climber {
  constructor(setup: ClimberSetup) {
    super(setup, 'bound', (attempt) =>
      holdThenAscend(attempt, startingFactors(attempt.problem, drawStart(attempt))),
    );
  }
}
