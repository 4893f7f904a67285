/** The E-step: one thread's chains, which draw the respondents' reals while the parameters are held. */
import { randomStream } from '../../math/random.js';
import { ascend, ROUGH } from '../climbing/ascent.js';
import { Climber } from '../climbing/climber.js';
import { HamiltonianChain } from '../climbing/hamiltonian.js';
import type { Start } from '../climbing/routes.js';
import { POSTERIOR, type Conditions } from '../objective/surface.js';

/** Where a chain stands, with the objective's curvature there, and its prior's. */
export type State = Readonly<Record<'point' | 'curvature' | 'priorCurvature', Float64Array>>;

export class Drawer extends Climber {
  private chains: HamiltonianChain[] = [];
  /** No barrier: a chain reflects where an order would break. */
  private conditions: Conditions = { temperature: 1, priorWeight: 0 };
  private leapfrogSteps = 0;

  /** Each chain begins at a mode of what it draws, which sets its masses. */
  async begin(starts: readonly Start[], held: Uint8Array): Promise<never[]> {
    this.conditions = { ...this.conditions, held };
    // A step shrinks as the fourth root of the dimension. Half a turn makes each draw offset the last one's noise.
    this.leapfrogSteps = Math.ceil(2 * held.filter((bit) => bit === 0).length ** 0.25);
    for (const { seed, number, point } of starts) {
      const { site } = await ascend(this.attempt(), point, { ...POSTERIOR, held }, ROUGH);
      const random = randomStream(seed, `chain ${number}`);
      this.chains.push(new HamiltonianChain(this.surface, site.point, this.conditions, random));
    }
    return [];
  }

  states(): State[] {
    const { surface } = this;
    return this.chains.map(({ here }) => {
      surface.evaluate(here, this.conditions);
      const [curvature, priorCurvature] = [surface.curvature(), surface.priorCurvature()];
      return { point: surface.sorted(here.point), curvature, priorCurvature };
    });
  }

  /** Adds `change` to where each chain stands, and moves it once. @returns The gradients there. */
  iterate(change: Float64Array): Float64Array[] {
    const { surface, conditions } = this;
    return this.chains.map((chain) => {
      const { point } = chain.here;
      for (let index = 0; index < point.length; index++) point[index] += change[index];
      surface.evaluate(chain.here, conditions);
      chain.move(this.leapfrogSteps);
      return chain.here.gradient;
    });
  }

  /** The same, many times. @returns Each chain's points. */
  sample(change: Float64Array, draws: number): Float64Array[][] {
    this.iterate(change);
    return this.chains.map((chain) =>
      Array.from({ length: draws }, () => {
        chain.move(this.leapfrogSteps);
        return this.surface.sorted(chain.here.point);
      }),
    );
  }
}
