/** Compiles the entry points of kernels/wgsl, each once for each variant that is needed. */
import { readTextAsset } from '../../platform/assets.js';
import type { Device } from './device.js';
import { wgslPrelude } from './layout.js';

/** WGSL has no imports, so these make one module. */
const SOURCES = [
  'state',
  'math',
  'threefry',
  'random',
  'lines',
  'proposals',
  'items',
  'respondents',
  'population',
  'settle',
  'record',
  'stretch',
  'probes',
];

/** What is bound: group 0 is always a cohort, and group 1 is what the kernel needs besides. */
const BINDINGS = {
  cohort: [
    ...Array<GPUBufferBindingType>(5).fill('uniform'),
    ...Array<GPUBufferBindingType>(3).fill('storage'),
    'read-only-storage',
  ],
  page: ['read-only-storage'],
  tier: ['uniform'],
  output: ['storage'],
} satisfies Record<string, GPUBufferBindingType[]>;

type Group = keyof typeof BINDINGS;

const ENTRY_POINTS = {
  updateItems: ['cohort', 'page'],
  updateRespondents: ['cohort', 'page'],
  tallyItems: ['cohort'],
  tallyRespondents: ['cohort'],
  fold: ['cohort', 'tier'],
  averageDifficulty: ['cohort'],
  updatePopulation: ['cohort'],
  settle: ['cohort'],
  record: ['cohort', 'output'],
  tallyItemPriors: ['cohort'],
  tallyRespondentPriors: ['cohort'],
  accumulate: ['cohort', 'output'],
  probeItems: ['cohort', 'page'],
  probeRespondents: ['cohort', 'page'],
} satisfies Record<string, Group[]>;

export type EntryPoint = keyof typeof ENTRY_POINTS;

/** The shaders' override constants. */
export type Variant = Readonly<Record<'FREE_BIAS' | 'FREE_DIFFICULTY' | 'BIT_PLANES', boolean>>;

export function shaderSource(): string {
  const sources = SOURCES.map((name) => readTextAsset(`kernels/wgsl/${name}.wgsl`));
  return [wgslPrelude(), ...sources].join('\n');
}

export class Kernels {
  private readonly module: GPUShaderModule;
  private readonly layouts: Record<Group, GPUBindGroupLayout>;
  private readonly compiled = new Map<string, Promise<GPUComputePipeline>>();

  constructor(private readonly device: Device) {
    this.module = device.gpu.createShaderModule({ code: shaderSource() });
    this.layouts = device.layouts(BINDINGS);
  }

  /** They compile side by side, on the driver's threads. */
  async compile<Name extends EntryPoint>(
    variant: Variant,
    names: readonly Name[],
  ): Promise<Record<Name, GPUComputePipeline>> {
    const pipelines = await this.device.wait(
      Promise.all(names.map(async (name) => [name, await this.pipeline(variant, name)])),
    );
    return Object.fromEntries(pipelines) as Record<Name, GPUComputePipeline>;
  }

  /** @param buffers In the order of the shaders' `@binding`s. */
  bind(group: Group, buffers: readonly GPUBuffer[]): GPUBindGroup {
    return this.device.bind(this.layouts[group], buffers);
  }

  private pipeline(variant: Variant, entryPoint: EntryPoint): Promise<GPUComputePipeline> {
    const { gpu } = this.device;
    const key = JSON.stringify([variant, entryPoint]);
    let pipeline = this.compiled.get(key);
    if (pipeline === undefined) {
      const bindGroupLayouts = ENTRY_POINTS[entryPoint].map((group) => this.layouts[group]);
      const constants = Object.fromEntries(
        Object.entries(variant).map(([name, value]) => [name, Number(value)]),
      );
      pipeline = gpu.createComputePipelineAsync({
        layout: gpu.createPipelineLayout({ bindGroupLayouts }),
        compute: { module: this.module, entryPoint, constants },
      });
      this.compiled.set(key, pipeline);
    }
    return pipeline;
  }
}
