/** One thread's replicates of the observed responses. */
import { lineLength, type Lines } from '../../data/responses.js';
import { ROW_LENGTH } from '../formulas/vectors.js';
import { CheckKernel, type ArrayType, type KernelSetup } from '../kernel.js';
import { DrawChecker } from '../share-draws.js';
import { Correlations } from './correlations.js';
import { stratify } from './item-misfit.js';
import { varianceFromSums, variedItems } from './item-variance.js';
import type { MatrixPanel } from './matrix-panel.js';
import { FEWEST_RESPONSES } from './plan.js';
import { MISFIT_UNITS, PROBABILITY_UNITS, type Tallies } from './tallies.js';

/** One figure of each draw's replicate, in memory that the threads share. */
export interface Replicated {
  /** 1 if the data fit worse than the replicate, by their deviance. */
  readonly isWorse: Float64Array;
  readonly itemVariance: Float64Array;
  readonly eigenvalueRatio: Float64Array;
}

export interface ReplicatorSetup extends KernelSetup {
  readonly byItem: Lines;
  readonly panel: MatrixPanel | null;
  /** Of all threads, which add to them in turn. */
  readonly tallies: Tallies;
  readonly replicated: Replicated;
}

/** What it is given as a draw is a batch of them. */
export class Replicator extends DrawChecker {
  private readonly kernel: CheckKernel;
  private readonly replicas: Float64Array;
  private readonly correlations: Correlations | null;
  /** By lane: the replicate's kind for each of the panel's responses. */
  private readonly panelKinds: Uint8Array[];
  private readonly variedItems: number;

  constructor(private readonly setup: ReplicatorSetup) {
    super();
    const { layout, byItem, panel, lanes } = setup;
    const { respondents, items, classes } = layout;
    const responses = byItem.others.length;
    this.kernel = new CheckKernel(setup, (routines) => {
      routines.prepareReplicates(
        respondents,
        items,
        classes,
        responses,
        PROBABILITY_UNITS,
        MISFIT_UNITS,
        FEWEST_RESPONSES,
      );
    });
    this.kernel.write(
      'itemLengths',
      new Uint32Array(items).map((_, item) => lineLength(byItem, item)),
    );
    this.replicas = this.kernel.view('replicas', Float64Array, ROW_LENGTH);
    this.correlations = panel && new Correlations(panel, layout);
    this.panelKinds = Array.from(
      { length: lanes },
      () => new Uint8Array(panel?.responses.length ?? 0),
    );
    this.variedItems = variedItems(byItem);
  }

  protected checkDraw(batch: number): void {
    const { kernel } = this;
    const { byItem, lanes, replicated } = this.setup;
    const draws = kernel.load(batch);
    const [classes, skill] = kernel.respondents.rows;
    stratify(classes, skill, lanes, kernel.view('strata', Uint32Array, skill.length));
    const sums = kernel.view('varianceSums', Float64Array, 2 * lanes).fill(0);

    let [group, noted] = [0, 0];
    kernel.forCells(
      byItem.others.length,
      (first, cells) => (group = this.listCells(first, cells, group)),
      (first, cells) => {
        kernel.routines.replicate(first, cells);
        noted = this.notePanel(first, cells, noted);
      },
    );
    kernel.routines.endReplicates();

    const isWorse = kernel.view('tableWorse', Float64Array, lanes);
    draws.forEach((draw, lane) => {
      replicated.isWorse[draw] = isWorse[lane];
      replicated.itemVariance[draw] = varianceFromSums(
        this.variedItems,
        sums[lane],
        sums[lanes + lane],
      );
      replicated.eigenvalueRatio[draw] = this.correlations?.ratio(this.panelKinds[lane]) ?? NaN;
    });
  }

  /** @param group How far the responses have come, as an index into `starts`. It is returned anew. */
  private listCells(first: number, cells: number, group: number): number {
    const { starts, others, labels: kinds } = this.setup.byItem;
    const { respondent, item, kind, counter } = this.kernel.cells;
    respondent.set(others.subarray(first, first + cells));
    for (let cell = 0; cell < cells; group++) {
      const end = Math.min(cells, starts[group + 1] - first);
      const ownKind = group % kinds;
      for (const ownItem = (group - ownKind) / kinds; cell < end; cell++) {
        item[cell] = ownItem;
        kind[cell] = ownKind;
        counter[cell] = first + cell;
      }
    }
    return group - 1;
  }

  /** @param noted How many of the panel's responses came before these. It is returned anew. */
  private notePanel(first: number, cells: number, noted: number): number {
    const { panel, lanes } = this.setup;
    if (panel === null) return noted;
    for (; noted < panel.responses.length && panel.responses[noted] < first + cells; noted++) {
      const start = (panel.responses[noted] - first) * lanes;
      for (let lane = 0; lane < lanes; lane++)
        this.panelKinds[lane][noted] = this.replicas[start + lane];
    }
    return noted;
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
