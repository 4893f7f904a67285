/** One thread's replicates of the observed responses. */
import { listResponses, type Lines } from '../../data/responses.js';
import { CheckKernel, type ArrayType, type KernelSetup } from '../kernel.js';
import { DrawChecker } from '../share-draws.js';
import { TIE } from './comparison.js';
import { Correlations } from './correlations.js';
import type { Subsample } from './draw-keys.js';
import { cutIntoThirds } from './item-misfit.js';
import { varianceOfItemVariances } from './item-variance.js';
import type { MatrixPanel } from './matrix-panel.js';
import { FEWEST_RESPONSES } from './plan.js';
import { MISFIT_UNITS, PROBABILITY_UNITS, type Tallies } from './tallies.js';

/** One figure of each draw's replicate, in memory that the threads share. */
export interface Replicated {
  /** The replicate's deviance less the data's. */
  readonly excessDeviance: Float64Array;
  readonly itemVariance: Float64Array;
  readonly eigenvalueRatio: Float64Array;
}

export interface ReplicatorSetup extends KernelSetup {
  readonly subsample: Subsample;
  readonly byItem: Lines;
  readonly panel: MatrixPanel | null;
  /** Of all threads, which add to them in turn. */
  readonly tallies: Tallies;
  readonly replicated: Replicated;
}

export class Replicator extends DrawChecker {
  private readonly kernel: CheckKernel;
  /** The latest replicate, in the order of `byItem`. */
  private readonly replicas: Uint8Array;
  private readonly skill: Float64Array;
  private readonly classes: Uint8Array;
  private readonly correlations: Correlations | null;

  constructor(private readonly setup: ReplicatorSetup) {
    super();
    const { subsample, byItem, panel } = setup;
    const responses = byItem.others.length;
    this.kernel = new CheckKernel(setup, listResponses(byItem), (routines) => {
      routines.prepareReplicates(responses, PROBABILITY_UNITS, MISFIT_UNITS, FEWEST_RESPONSES, TIE);
    });
    for (const name of ['starts', 'others'] as const) this.kernel.write(name, byItem[name]);
    this.skill = this.kernel.view('skill', Float64Array, subsample.layout.respondents);
    this.classes = this.kernel.view('membership', Uint8Array, subsample.layout.respondents);
    this.replicas = this.kernel.view('replicas', Uint8Array, responses);
    this.correlations = panel && new Correlations(panel, subsample.layout);
  }

  protected checkDraw(draw: number): void {
    const { kernel, replicas } = this;
    const { subsample, byItem, replicated } = this.setup;
    const { distribution, routines } = kernel;
    distribution.load(draw);
    const [classes, skill] = distribution.respondents.rows;
    this.classes.set(classes);
    this.skill.set(skill);
    routines.beginReplicate(...cutIntoThirds(this.skill));
    kernel.forCells('replicate', subsample.keys[draw]);
    replicated.excessDeviance[draw] = routines.endReplicate();
    replicated.itemVariance[draw] = varianceOfItemVariances(byItem, replicas);
    replicated.eigenvalueRatio[draw] = this.correlations?.ratio(replicas) ?? NaN;
  }

  override finish(): void {
    const { tallies } = this.setup;
    for (const name of Object.keys(tallies) as (keyof Tallies)[]) {
      const sums = tallies[name];
      const terms = this.kernel.view(name, sums.constructor as ArrayType<typeof sums>, sums.length);
      for (let index = 0; index < sums.length; index++) sums[index] += terms[index];
    }
  }
}
