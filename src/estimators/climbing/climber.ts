/** One thread's share of the starts. A lane whose start has ended takes up the next at once. */
import { randomStream } from '../../math/random.js';
import { Kernel, LANES, type Objective } from './kernel.js';
import type { Problem } from './problem.js';
import type { Attempt, Route, Site, Summit } from './site.js';

export interface ClimberSetup {
  readonly module: WebAssembly.Module;
  readonly problem: Problem;
  readonly seed: string;
  readonly starts: readonly number[];
}

/** Where one start ended. */
export interface Ending {
  readonly start: number;
  readonly point: Float64Array;
  readonly probabilityYes: Float64Array;
  readonly objective: number;
  readonly iterations: number;
  readonly converged: boolean;
}

interface Lane {
  readonly attempt: Attempt;
  readonly route: Route<Ending>;
  /** What the route waits for. */
  site: Site;
}

/** Each method has a subclass, which a thread loads by name. */
export abstract class Climber {
  private readonly kernel: Kernel;
  private readonly waiting: number[];
  private lanes: Lane[] = [];

  protected constructor(
    private readonly setup: ClimberSetup,
    objective: Objective,
    private readonly climb: (attempt: Attempt) => Route<Summit>,
  ) {
    this.kernel = new Kernel(setup.module, setup.problem, objective);
    this.waiting = setup.starts.toReversed();
    this.fillLanes();
  }

  /** Works for about this long, or until it has done. @returns The starts that ended meanwhile. */
  advance(milliseconds: number): Ending[] {
    const until = performance.now() + milliseconds;
    const endings: Ending[] = [];
    while (this.lanes.length > 0 && performance.now() < until) {
      this.kernel.evaluate(this.lanes.map(({ site }) => site));
      this.lanes = this.lanes.filter((lane) => {
        const result = lane.route.next();
        if (result.done) endings.push(result.value);
        else lane.site = result.value;
        return !result.done;
      });
      this.fillLanes();
    }
    return endings;
  }

  /** Ends the starts that are under way where they stand, and begins no more. */
  stop(): Ending[] {
    this.waiting.length = 0;
    for (const { attempt } of this.lanes) attempt.isLate = true;
    return this.advance(Infinity);
  }

  private fillLanes(): void {
    const { problem, seed } = this.setup;
    while (this.lanes.length < LANES) {
      const start = this.waiting.pop();
      if (start === undefined) return;
      const random = randomStream(seed, `start ${start}`);
      const attempt = { problem, start, random, iterations: 0, isLate: false };
      const route = this.run(attempt);
      this.lanes.push({ attempt, route, site: route.next().value as Site });
    }
  }

  private *run(attempt: Attempt): Route<Ending> {
    const { site, converged } = yield* this.climb(attempt);
    const probabilityYes = new Float64Array(attempt.problem.items);
    site.probabilityYes = probabilityYes;
    yield site;
    const { start, iterations } = attempt;
    const { point, objective } = site;
    return { start, point, probabilityYes, objective, iterations, converged };
  }
}
