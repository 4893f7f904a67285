/** The moments of a stretch of draws, which kernels/wgsl/stretch.wgsl accumulates on the device. */
import type { StretchMoments } from '../engine.js';
import { STRETCH_ENTRIES, type Span } from './layout.js';
import type { Dispatch } from './submit.js';
import type { Table } from './tables.js';
import type { Workspace } from './workspace.js';

const KERNELS = ['tallyItemPriors', 'tallyRespondentPriors', 'fold', 'accumulate'] as const;

export interface Stretch {
  readonly table: Table;
  readonly rows: Span;
  /** For each cohort, what follows a sweep to add its state as a draw. */
  readonly dispatches: readonly (readonly Dispatch[])[];
  read(): Promise<StretchMoments>;
}

/** Most runs never need one, so its kernels and its table are made apart. The workspace frees it. */
export async function openStretch(workspace: Workspace): Promise<Stretch> {
  const { device, kernels, model, chains } = workspace.setup;
  const { reals } = model.shape;
  const rows = { first: 0, count: workspace.layout.rows.stretch };
  const pipelines = await kernels.compile(workspace.variant, KERNELS);

  return device.checked(() => {
    const table = workspace.createTable(rows.count);
    const tallies = [
      ...workspace.overTallies(pipelines.tallyItemPriors, pipelines.fold, 'items'),
      ...workspace.overTallies(pipelines.tallyRespondentPriors, pipelines.fold, 'respondents'),
    ];
    const dispatches = table.parts.map((part) => [
      ...tallies,
      {
        ...workspace.overUnits(pipelines.accumulate, reals),
        extra: kernels.bind('output', [part]),
      },
    ]);
    const entry = async (index: number): Promise<Float32Array> =>
      new Float32Array((await table.read({ first: index * reals, count: reals })).buffer);

    const read = async (): Promise<StretchMoments> => {
      const origins = await entry(STRETCH_ENTRIES.STRETCH_ORIGINS);
      const means = await entry(STRETCH_ENTRIES.STRETCH_MEANS);
      for (let slot = 0; slot < reals * chains; slot++) means[slot] += origins[slot];
      return { means, squares: await entry(STRETCH_ENTRIES.STRETCH_SQUARES) };
    };
    return { table, rows, dispatches, read };
  });
}
