/** A model's responses and some chains' state on the device, and the dispatches that cover them. */
import type { GcmModel } from '../../models/gcm/model.js';
import type { Proposals } from '../engine.js';
import { divideChains, requireBuffer, type Division } from './cohorts.js';
import { Buffers, type Device } from './device.js';
import { QUAD_BYTES } from './encodings.js';
import type { EntryPoint, Kernels, Variant } from './kernels.js';
import {
  BLOCK,
  layOutTables,
  MAX_WORKGROUPS,
  TIER,
  WORD_BYTES,
  WORKGROUP_SIZE,
  type Layout,
  type SideName,
} from './layout.js';
import { packPages, planTasks, type SideTasks } from './pages.js';
import { submit, type Dispatch } from './submit.js';
import { Table } from './tables.js';
import { jobUniform, modelUniforms } from './uniforms.js';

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

/**
 * Finding a response's bit takes more instructions than loading its index, so responses are packed
 * only where a side's lists would be large, and the data dense enough to halve them.
 */
const PACKING = { listBytes: 2 ** 25, density: 1 / 8 };

const PROPOSAL_ARRAYS = ['location', 'spread', 'step'] as const;

interface BoundPage {
  readonly extra: GPUBindGroup;
  readonly tasks: number;
  readonly responses: number;
}

function variantFor({ device, model }: WorkspaceSetup): Variant {
  const { count, respondents, items } = model.data;
  const isLarge = count * WORD_BYTES > Math.min(PACKING.listBytes, device.maxBufferBytes);
  return {
    FREE_BIAS: model.freeBias,
    FREE_DIFFICULTY: model.freeDifficulty,
    BIT_PLANES: isLarge && count >= PACKING.density * respondents.length * items.length,
  };
}

/** Makes a workspace while its kernels compile. The caller frees it. */
export async function openWorkspace<Name extends EntryPoint>(
  setup: WorkspaceSetup,
  names: readonly Name[],
): Promise<[Workspace, Record<Name, GPUComputePipeline>]> {
  const buffers = new Buffers(setup.device);
  try {
    const [pipelines, workspace] = await Promise.all([
      setup.kernels.compile(variantFor(setup), names),
      setup.device.checked(() => new Workspace(setup, buffers)),
    ]);
    return [workspace, pipelines];
  } catch (error) {
    buffers.free();
    throw error;
  }
}

export class Workspace {
  readonly variant: Variant;
  readonly layout: Layout;
  readonly division: Division;
  readonly state: Table;
  readonly moments: Table;
  /** Holds a `BLOCK`, for every cohort. */
  readonly block: GPUBuffer;

  /** The most that one cohort's chains belong to. */
  private readonly superchains: number;
  private readonly proposals: GPUBuffer[];
  private readonly bindGroups: GPUBindGroup[];
  private readonly pages: Record<SideName, BoundPage[]>;

  constructor(
    readonly setup: WorkspaceSetup,
    private readonly buffers: Buffers,
  ) {
    const { device, kernels, model, chains, superchainSize, probing } = setup;
    this.variant = variantFor(setup);
    const byRespondent = planTasks(model.data.byRespondent);
    const byItem = planTasks(model.data.byItem);
    const segments = Math.max(byRespondent.segments.length, byItem.segments.length);
    this.layout = layOutTables(model, segments, probing);

    // A draw is smaller than the state, so it fits too.
    const { rows } = this.layout;
    const words = Math.max(...Object.values(rows));
    this.division = divideChains(device, chains, words * WORD_BYTES);
    const { cohorts, width } = this.division;
    this.superchains = Math.ceil((width - 1) / superchainSize) + 1;

    this.state = this.createTable(rows.state);
    this.moments = this.createTable(rows.moments);
    const odds = this.createTable(rows.odds);
    this.proposals = cohorts.map(() =>
      buffers.storage(this.superchains * rows.proposals * WORD_BYTES),
    );
    this.block = buffers.uniform(BLOCK.bytes);
    const shared = modelUniforms(model, this.layout, this.superchains).map((packed) =>
      buffers.holding('uniform', packed),
    );
    this.bindGroups = cohorts.map((_, index) =>
      kernels.bind('cohort', [
        buffers.holding('uniform', jobUniform(model, superchainSize, this.division, index)),
        ...shared,
        this.block,
        ...[this.state, this.moments, odds].map((table) => table.parts[index]),
        this.proposals[index],
      ]),
    );
    this.pages = { respondents: this.upload(byRespondent), items: this.upload(byItem) };
  }

  createTable(rows: number): Table {
    return new Table(this.setup.device, this.buffers, this.division, rows);
  }

  setProposals(groups: readonly Proposals[]): void {
    const { device, superchainSize } = this.setup;
    this.division.cohorts.forEach(({ firstChain, chains }, cohort) => {
      const from = Math.floor(firstChain / superchainSize);
      const to = Math.ceil((firstChain + chains) / superchainSize);
      this.layout.proposals.forEach((places, group) => {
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
  overLines(pipeline: GPUComputePipeline, side: SideName): Dispatch[] {
    return this.pages[side].map(({ extra, tasks, responses }) => ({
      ...this.overUnits(pipeline, tasks),
      extra,
      work: (responses + tasks * WORK_PER_UNIT) * this.division.width,
    }));
  }

  /** A thread for each unit and chain. Past the limit on workgroups, the kernel must loop. */
  overUnits(pipeline: GPUComputePipeline, units: number): Dispatch {
    const { lanes, width } = this.division;
    const workgroups = Math.min(MAX_WORKGROUPS, Math.ceil((units * lanes) / WORKGROUP_SIZE));
    return { pipeline, workgroups: [workgroups, Math.ceil(width / lanes)], work: units * width };
  }

  /** A thread for each tally of a side's tree, tier by tier. */
  overTallies(leaves: GPUComputePipeline, fold: GPUComputePipeline, side: SideName): Dispatch[] {
    const tiers = this.layout.tiers[side];
    return tiers.map(({ count }, index) => {
      if (index === 0) return this.overUnits(leaves, count);
      const below = this.buffers.holding('uniform', TIER.pack(tiers[index - 1]));
      return { ...this.overUnits(fold, count), extra: this.setup.kernels.bind('tier', [below]) };
    });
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
    // Half a submission's work goes to a page's tasks, and half to their responses.
    const work = device.submissionWork / width / 2;
    const limits = {
      tasks: Math.min((MAX_WORKGROUPS * WORKGROUP_SIZE) / lanes, work / WORK_PER_UNIT),
      responses: work,
      quads: device.maxBufferBytes / QUAD_BYTES,
    };
    const pages = packPages(side, limits, this.variant.BIT_PLANES);
    return Array.from(pages, ({ tasks, responses, words }) => {
      requireBuffer(device, words.byteLength);
      const extra = kernels.bind('page', [this.buffers.holding('storage', words)]);
      return { extra, tasks, responses };
    });
  }
}
