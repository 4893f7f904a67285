/** Compiles a program's kernels. Those with the same source share a pipeline, across jobs too. */
import { readTextAsset } from '../../platform/assets.js';
import type { Device } from './device.js';
import type { Shader } from './shader.js';

/** In place of a draw's number. */
export const NONE = 0xffffffff;

/** What a kernel is told of its cohort and its sweep. */
export const CLOCK = [
  // The length of a table's row, how much of it holds chains, and 2^laneBits of those to a warp.
  'width',
  'chains',
  'laneBits',
  // The first chain's place in its superchain, and the rows of one superchain's proposals.
  'superchainSize',
  'placeInSuperchain',
  'proposalRows',
  'reals',
  'sweep',
  'conditions',
  // This sweep's place in a batch of draws, the batch's length, and its place in the stretch.
  'draw',
  'draws',
  'drawInStretch',
] as const;

export type Clock = Readonly<Record<(typeof CLOCK)[number], number>>;

/** WGSL has no imports, so every kernel begins with these. */
const SHARED = ['arithmetic', 'threefry', 'thread', 'outputs'];

const [WRITTEN, READ] = [{ type: 'storage' }, { type: 'read-only-storage' }] as const;

/** An array in a uniform buffer has four words to an element. */
export function inputQuads({ inputs }: Shader): number {
  return Math.ceil(inputs.length / 4);
}

export class Pipelines {
  /** Bind groups 0 and 1. */
  readonly layouts: Readonly<Record<'cohort' | 'inputs', GPUBindGroupLayout>>;
  private readonly prelude: string;
  private readonly compiled = new Map<string, Promise<GPUComputePipeline>>();

  constructor(readonly device: Device) {
    this.prelude = [
      `const WORKGROUP_SIZE = ${device.habits.workgroupSize}u;`,
      `const IS_ONE_TASK_ABREAST = ${device.habits.isOneTaskAbreast};`,
      `const NONE = ${NONE}u;`,
      `struct Clock { ${CLOCK.map((name) => `${name}: u32`).join()} }`,
      ...SHARED.map((name) => readTextAsset(`kernels/wgsl/${name}.wgsl`)),
    ].join('\n');
    const clock = { type: 'uniform', hasDynamicOffset: true } as const;
    this.layouts = {
      cohort: device.layout([clock, WRITTEN, WRITTEN, WRITTEN, READ, READ, WRITTEN, WRITTEN]),
      inputs: device.layout([{ type: 'uniform' }, READ]),
    };
  }

  compile(shader: Shader): Promise<GPUComputePipeline> {
    const { gpu } = this.device;
    const source = `const INPUT_QUADS = ${inputQuads(shader)};\n${shader.source}`;
    const pipeline =
      this.compiled.get(source) ??
      gpu.createComputePipelineAsync({
        layout: gpu.createPipelineLayout({ bindGroupLayouts: Object.values(this.layouts) }),
        compute: { module: gpu.createShaderModule({ code: `${this.prelude}\n${source}` }) },
      });
    this.compiled.set(source, pipeline);
    return pipeline;
  }
}
