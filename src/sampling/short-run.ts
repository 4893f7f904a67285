/** A few chains on the CPU, for a rough look at a posterior that costs next to nothing. */
import { openEngine } from '../engines/registry.js';
import { valueAt } from '../model/algebra.js';
import { Point, type Values } from '../model/point.js';
import { imposeOrder } from '../model/start.js';
import { drawCount, gatherScalar, type DrawBlock } from '../models/draws.js';
import { variableNamed, type Model, type Position } from '../models/model.js';
import { takeTurns, Threads } from '../platform/threads.js';
import { createJob } from './job.js';
import { Sampler, type WarmupDraws } from './sampler.js';
import type { WarmupWindow } from './schedule.js';

/** An estimate on the boundary starts no further than this from its prior's centre. */
const FARTHEST_START = 6;

interface ShortRun {
  readonly windows: readonly WarmupWindow[];
  /** Sweeps to a kept draw. */
  readonly thin: number;
  /** Values to start from. What they leave open is dispersed. */
  readonly starts: readonly Values[];
  readonly chainsEach: number;
  readonly signal?: AbortSignal | undefined;
}

/** Gives the last window's draws. They depend on no seed, so neither does what is decided by them. */
export async function runBriefly(
  model: Model,
  { windows, thin, starts: given, chainsEach, signal }: ShortRun,
): Promise<DrawBlock[]> {
  const layout = { chains: given.length * chainsEach, superchainSize: chainsEach };
  const dispersed = createJob(model, 'short run', layout);
  const starts = dispersed.starts.map((start, index) => startAt(model, given[index], start));
  const engine = await openEngine('simd', { threads: new Threads(1) });
  const chains = await engine.start({ ...dispersed, starts });
  try {
    const beforeBlock = (): Promise<void> => takeTurns(signal);
    const sampler = await Sampler.create(model, chains, { ...layout, beforeBlock });
    const kept: WarmupDraws = { blocks: [], sweeps: [] };
    for (const window of windows.slice(0, -1)) await sampler.warmUp(window);
    await sampler.warmUp(windows[windows.length - 1], undefined, { ...kept, thin });
    return kept.blocks;
  } finally {
    await chains.close();
    await engine.close();
  }
}

/** For each scalar of a variable, `[draw][chain]`. */
export function drawsOf(model: Model, blocks: readonly DrawBlock[], name: string): Float64Array[] {
  const kind = model.reals.some((each) => each.name === name) ? 'reals' : 'categories';
  const { offset, size } = variableNamed(model[kind], name);
  return Array.from({ length: size }, (_, unit) => {
    const draws = new Float64Array(blocks[0].chains * drawCount(blocks));
    gatherScalar(blocks, kind, offset + unit, draws);
    return draws;
  });
}

/** @param start Gives what the estimates leave open. */
function startAt({ posterior: { graph, blocks } }: Model, near: Values, start: Position): Position {
  const point = Point.at(graph, near);
  const tuned = blocks.filter(({ reals }) => reals.length > 0);
  return start.map((given, index) => {
    const values = given.slice();
    for (const [row, real] of tuned.at(index)?.reals.entries() ?? []) {
      if (!point.has(real.field)) continue;
      const units = graph.units[real.axis];
      const [own, read] = [
        values.subarray(row * units, (row + 1) * units),
        point.reader(real.field),
      ];
      const isFree = (unit: number): boolean => valueAt(real.isFree, unit) === 1;
      for (let unit = 0; unit < units; unit++) {
        const centre = valueAt(real.centre, unit);
        const distance = Math.max(
          -FARTHEST_START,
          Math.min(FARTHEST_START, read(unit, unit) - centre),
        );
        if (isFree(unit)) own[unit] = centre + distance;
      }
      imposeOrder(own, real.order ?? [], isFree);
    }
    return values;
  });
}
