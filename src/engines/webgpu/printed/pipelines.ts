/** Compiles a program's kernels. Those with the same source share a pipeline, across jobs too. */
import { readTextAsset } from '../../../platform/assets.js';
import type { Device } from '../device.js';
import { declareInputs, HEADER, type Kernel } from './shader.js';

export const WORKGROUP_SIZE = 128;

/** WGSL has no imports, so every kernel begins with these. */
const SHARED = ['math', 'threefry', 'printed/arithmetic', 'printed/thread'];

/** Group 0 is a cohort. Group 1 is a kernel's inputs, with a table to read or a batch to write. */
const BINDINGS = {
  cohort: ['uniform', 'storage'],
  table: ['uniform', 'read-only-storage'],
  batch: ['uniform', 'storage'],
} satisfies Record<string, GPUBufferBindingType[]>;

export type Extra = 'table' | 'batch';

/** An array in a uniform buffer has four words to an element. */
export function inputQuads({ inputs }: Kernel): number {
  return Math.ceil((HEADER.length + inputs.length) / 4);
}

export class Pipelines {
  readonly layouts: Record<keyof typeof BINDINGS, GPUBindGroupLayout>;
  private readonly prelude = [
    `const WORKGROUP_SIZE = ${WORKGROUP_SIZE}u;`,
    declareInputs(HEADER, 0),
    ...SHARED.map((name) => readTextAsset(`kernels/wgsl/${name}.wgsl`)),
  ].join('\n');
  private readonly compiled = new Map<string, Promise<GPUComputePipeline>>();

  constructor(readonly device: Device) {
    this.layouts = device.layouts(BINDINGS);
  }

  compile(kernel: Kernel, extra: Extra): Promise<GPUComputePipeline> {
    const { gpu } = this.device;
    const source = `const INPUT_QUADS = ${inputQuads(kernel)};\n${kernel.source}`;
    const pipeline =
      this.compiled.get(source) ??
      gpu.createComputePipelineAsync({
        layout: gpu.createPipelineLayout({
          bindGroupLayouts: [this.layouts.cohort, this.layouts[extra]],
        }),
        compute: { module: gpu.createShaderModule({ code: `${this.prelude}\n${source}` }) },
      });
    this.compiled.set(source, pipeline);
    return pipeline;
  }
}
