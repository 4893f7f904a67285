/** What a thread does with an objective. No task leaves anything behind, so any thread can take any. */
import { takeTurns } from '../../platform/threads.js';
import { Surface, type Image } from '../objective/surface.js';
import type { Attempt } from './ascent.js';
import { Hessian } from './hessian.js';
import { approach, ROUTES, type Start } from './routes.js';

export interface ClimberSetup {
  readonly image: Image;
  /** In milliseconds since 1970, since threads do not share a clock's origin. */
  readonly deadline: number;
  /** Shared. It becomes 1 when the work is given up. */
  readonly isAborted: Uint8Array;
}

/** Where one start ended. */
export interface Ending {
  readonly start: number;
  readonly point: Float64Array;
  readonly objective: number;
  readonly iterations: number;
  readonly converged: boolean;
}

export class Climber {
  protected readonly surface: Surface;

  constructor(private readonly setup: ClimberSetup) {
    this.surface = new Surface(setup.image);
  }

  async climb(route: keyof typeof ROUTES, start: Start): Promise<Ending> {
    const attempt = this.attempt();
    const { site, converged } = await ROUTES[route](attempt, await approach(attempt, start));
    const [point, { iterations }] = [this.surface.sorted(site.point), attempt];
    return { start: start.number, point, objective: site.objective, iterations, converged };
  }

  /** Some columns of the information at a mode. */
  columns(mode: Float64Array, held: Uint8Array, columns: readonly number[]): Float64Array[] {
    const hessian = new Hessian(this.surface, mode, held);
    return columns.map((at) => hessian.times(new Float64Array(mode.length).fill(1, at, at + 1)));
  }

  /** The covariance at a mode, times each of some vectors. */
  solve(
    mode: Float64Array,
    held: Uint8Array,
    vectors: readonly Float64Array[],
    tolerance: number,
  ): (Float64Array | null)[] {
    const hessian = new Hessian(this.surface, mode, held);
    return vectors.map((vector) => hessian.solve(vector, tolerance));
  }

  protected attempt(): Attempt {
    const { isAborted } = this.setup;
    const deadline = this.setup.deadline - performance.timeOrigin;
    const isLate = async (): Promise<boolean> => {
      await takeTurns();
      return isAborted[0] === 1 || performance.now() >= deadline;
    };
    return { surface: this.surface, iterations: 0, isLate };
  }
}
