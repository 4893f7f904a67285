import { Climber, type ClimberSetup } from '../climbing/climber.js';
import { drawStart, holdThenAscend } from '../climbing/start.js';

export class EmClimber extends Climber {
  constructor(setup: ClimberSetup) {
    super(setup, 'posterior', (attempt) => holdThenAscend(attempt, drawStart(attempt)));
  }
}
