/** A model's responses and some chains' state on the device, and the dispatches that cover them. */
import type { GcmModel } from '../../models/gcm/model.js';
import { variableNamed } from '../../models/model.js';
import { triangleSize, type Proposals } from '../engine.js';
import { divideChains, requireBuffer, type Division } from './cohorts.js';
import { Buffers, type Device } from './device.js';
import type { EntryPoint, Kernels } from './kernels.js';
import {
  BLOCK,
  JOB,
  layOutTables,
  MAX_WORKGROUPS,
  ROWS,
  SIDE,
  TALLY_LANES,
  tallyRuns,
  WORD_BYTES,
  WORKGROUP_SIZE,
  type Layout,
  type StatePart,
} from './layout.js';
import { packPages, planTasks, QUAD_BYTES, type SideTasks } from './pages.js';
import { submit, type Dispatch } from './submit.js';
import { Table } from './tables.js';

export interface WorkspaceSetup {
  readonly device: Device;
  readonly kernels: Kernels;
  readonly model: GcmModel;
  readonly chains: number;
  readonly superchainSize: number;
  readonly probing: boolean;
}

/** About how many responses cost as much as a unit's proposal and decision. */
const WORK_PER_UNIT = 16;

const PROPOSAL_ARRAYS = ['location', 'spread', 'step'] as const;

/** Where an array begins among one superchain's proposals, and its length there. */
type ProposalPlaces = Record<keyof Proposals, { first: number; count: number }>;

interface BoundPage {
  readonly extra: GPUBindGroup;
  readonly tasks: number;
  readonly responses: number;
}

/** Makes a workspace while its kernels compile. The caller frees it. */
export async function openWorkspace<Name extends EntryPoint>(
  setup: WorkspaceSetup,
  names: readonly Name[],
): Promise<[Workspace, Record<Name, GPUComputePipeline>]> {
  const buffers = new Buffers(setup.device);
  try {
    const [pipelines, workspace] = await Promise.all([
      setup.kernels.compile(setup.model, names),
      setup.device.checked(() => new Workspace(setup, buffers)),
    ]);
    return [workspace, pipelines];
  } catch (error) {
    buffers.free();
    throw error;
  }
}

export class Workspace {
  readonly layout: Layout;
  readonly division: Division;
  readonly state: Table;
  readonly moments: Table;
  /** Holds a `BLOCK`, for every cohort. */
  readonly block: GPUBuffer;

  private readonly proposalPlaces: ProposalPlaces[];
  /** The most that one cohort's chains belong to. */
  private readonly superchains: number;
  private readonly proposals: GPUBuffer[];
  private readonly bindGroups: GPUBindGroup[];
  private readonly pages: Record<'respondents' | 'items', BoundPage[]>;

  constructor(
    readonly setup: WorkspaceSetup,
    private readonly buffers: Buffers,
  ) {
    const { device, kernels, model, chains, superchainSize, probing } = setup;
    const byRespondent = planTasks(model.data.byRespondent);
    const byItem = planTasks(model.data.byItem);
    const segments = Math.max(byRespondent.segments.length, byItem.segments.length);
    this.layout = layOutTables(model, segments, probing);

    let proposalWords = 0;
    const place = (count: number): { first: number; count: number } => ({
      first: (proposalWords += count) - count,
      count,
    });
    this.proposalPlaces = model.groups.map(({ units, dimensions }) => ({
      location: place(units * dimensions),
      spread: place(units * triangleSize(dimensions)),
      step: place(units * triangleSize(dimensions)),
    }));

    // A draw is smaller than the state, so it fits too.
    const { rows } = this.layout;
    const words = Math.max(rows.state, rows.moments, 2 * rows.odds, proposalWords);
    this.division = divideChains(device, chains, words * WORD_BYTES);
    const { cohorts, width } = this.division;
    this.superchains = Math.ceil((width - 1) / superchainSize) + 1;

    this.state = new Table(device, buffers, this.division, rows.state);
    this.moments = new Table(device, buffers, this.division, rows.moments);
    const odds = new Table(device, buffers, this.division, 2 * rows.odds);
    this.proposals = cohorts.map(() =>
      buffers.storage(this.superchains * proposalWords * WORD_BYTES),
    );
    this.block = buffers.uniform(BLOCK.bytes);
    const shared = this.sharedUniforms().map((packed) => buffers.holding('uniform', packed));
    this.bindGroups = cohorts.map((_, index) =>
      kernels.bind('cohort', [
        buffers.holding('uniform', this.jobUniform(index)),
        ...shared,
        this.block,
        ...[this.state, this.moments, odds].map((table) => table.parts[index]),
        this.proposals[index],
      ]),
    );
    this.pages = { respondents: this.upload(byRespondent), items: this.upload(byItem) };
  }

  setProposals(groups: readonly Proposals[]): void {
    const { device, superchainSize } = this.setup;
    this.division.cohorts.forEach(({ firstChain, chains }, cohort) => {
      const from = Math.floor(firstChain / superchainSize);
      const to = Math.ceil((firstChain + chains) / superchainSize);
      this.proposalPlaces.forEach((places, group) => {
        for (const name of PROPOSAL_ARRAYS) {
          const { first, count } = places[name];
          const values = groups[group][name].slice(from * count, to * count);
          const offset = first * this.superchains * WORD_BYTES;
          device.gpu.queue.writeBuffer(this.proposals[cohort], offset, values);
        }
      });
    });
  }

  /** A thread for each task of a side, and each chain. */
  overLines(pipeline: GPUComputePipeline, side: 'respondents' | 'items'): Dispatch[] {
    return this.pages[side].map(({ extra, tasks, responses }) => ({
      ...this.overUnits(pipeline, tasks),
      extra,
      work: (responses + tasks * WORK_PER_UNIT) * this.division.width,
    }));
  }

  /** A thread for each unit and chain. Past the limit on workgroups, a thread takes several. */
  overUnits(pipeline: GPUComputePipeline, units: number): Dispatch {
    const { lanes, width } = this.division;
    const workgroups = Math.min(MAX_WORKGROUPS, Math.ceil((units * lanes) / WORKGROUP_SIZE));
    return { pipeline, workgroups: [workgroups, width / lanes], work: units * width };
  }

  /** A workgroup for each run of a tally, or by default one that adds up the runs. */
  overRuns(pipeline: GPUComputePipeline, units = 1): Dispatch {
    const { width } = this.division;
    const workgroups = [tallyRuns(units).runs, Math.ceil(width / TALLY_LANES)] as const;
    return { pipeline, workgroups, work: units * width };
  }

  run(cohort: number, dispatches: readonly Dispatch[]): void {
    submit(this.setup.device, this.bindGroups[cohort], dispatches);
  }

  runAll(dispatches: readonly Dispatch[]): void {
    for (const cohort of this.bindGroups.keys()) this.run(cohort, dispatches);
  }

  free(): void {
    this.buffers.free();
  }

  private upload(side: SideTasks): BoundPage[] {
    const { device, kernels } = this.setup;
    const { lanes, width } = this.division;
    // Half a submission's work goes to a page's tasks, and half to their responses, a word each.
    const work = device.submissionWork / width / 2;
    const limits = {
      tasks: Math.min((MAX_WORKGROUPS * WORKGROUP_SIZE) / lanes, work / WORK_PER_UNIT),
      quads: Math.min(device.maxBufferBytes, work * WORD_BYTES) / QUAD_BYTES,
    };
    return Array.from(packPages(side, limits), ({ tasks, words }) => {
      requireBuffer(device, words.byteLength);
      const extra = kernels.bind('page', [this.buffers.holding('storage', words)]);
      return { extra, tasks, responses: words.length };
    });
  }

  private jobUniform(cohort: number): Uint32Array<ArrayBuffer> {
    const { model, superchainSize } = this.setup;
    const { bias, baseRate } = model.specification.priors;
    const { cohorts, width, lanes } = this.division;
    return JOB.pack({
      chains: cohorts[cohort].chains,
      width,
      laneBits: Math.log2(lanes),
      superchainSize,
      placeInSuperchain: cohorts[cohort].firstChain % superchainSize,
      reals: model.shape.reals,
      devianceScalar: variableNamed(model.reals, 'deviance').offset,
      biasAlpha: bias.alpha,
      biasBeta: bias.beta,
      baseRateAlpha: baseRate.alpha,
      baseRateBeta: baseRate.beta,
      shiftSpread: model.shiftSpread,
    });
  }

  /** `rows`, `respondents` and `items`. */
  private sharedUniforms(): Uint32Array<ArrayBuffer>[] {
    const { data, specification } = this.setup.model;
    const rows = Object.fromEntries(
      Object.entries(this.layout.state).map(([part, { first }]) => [part, first]),
    ) as Record<StatePart, number>;
    const sides = [
      {
        units: data.respondents.length,
        logits: rows.respondentLogits,
        accepted: rows.respondentsAccepted,
        tallies: rows.respondentTallies,
        ...specification.priors.ability,
      },
      {
        units: data.items.length,
        logits: rows.itemLogits,
        accepted: rows.itemsAccepted,
        tallies: rows.itemTallies,
        ...specification.priors.difficulty,
      },
    ].map((side, group) => {
      // Items of fixed difficulty are no proposal group, and their kernel reads none of these.
      const moments = this.layout.moments.at(group);
      const offset = (name: keyof Proposals): number =>
        (this.proposalPlaces.at(group)?.[name].first ?? 0) * this.superchains;
      return SIDE.pack({
        ...side,
        ...tallyRuns(side.units),
        sums: moments?.sums.first ?? 0,
        products: moments?.products.first ?? 0,
        location: offset('location'),
        spread: offset('spread'),
        step: offset('step'),
      });
    });
    return [ROWS.pack(rows), ...sides];
  }
}
