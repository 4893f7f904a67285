/** A WebGPU device whose failures are thrown. Left to itself, WebGPU carries on and gives zeros. */
import { DeviceError, EngineUnavailableError, messageOf } from '../../platform/errors.js';
import { findAdapter } from '../../platform/webgpu.js';
import type { EngineSetup } from '../engine.js';

/** Larger buffers are no faster, and this keeps a tally within the limit on workgroups. */
const LARGEST_BUFFER = 2 ** 30;

/**
 * The response-sweeps in one submission: half a second on a slow integrated GPU, or on a software
 * adapter. A display's watchdog resets the device after two.
 */
const SUBMISSION_WORK = { hardware: 2 ** 30, software: 2 ** 26 };

/** The standard's flags. Its names for them are globals, which Node.js lacks and we do not add. */
const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, uniform: 0x40, storage: 0x80 };
const MAP_MODE_READ = 0x1;
const COMPUTE_STAGE = 0x4;

const ERROR_FILTERS = ['validation', 'internal', 'out-of-memory'] as const;

export async function openDevice(setup: EngineSetup): Promise<Device> {
  const search = await findAdapter(setup.device);
  if (!search.found) throw new EngineUnavailableError('webgpu', search.reason, search.remedy);

  const { maxBufferSize, maxStorageBufferBindingSize } = search.adapter.limits;
  const gpu = await search.adapter
    .requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } })
    .catch((error: unknown) => {
      throw new EngineUnavailableError(
        'webgpu',
        `${search.name} would not open (${messageOf(error)})`,
        'Update its driver, choose another with --device, or use --engine simd.',
      );
    });
  const limits = [maxBufferSize, maxStorageBufferBindingSize, setup.maxBufferBytes ?? Infinity];
  const work = SUBMISSION_WORK[search.software ? 'software' : 'hardware'];
  return new Device(gpu, search.name, Math.min(LARGEST_BUFFER, ...limits), work);
}

export class Device {
  private loss: string | undefined;

  constructor(
    readonly gpu: GPUDevice,
    readonly name: string,
    readonly maxBufferBytes: number,
    readonly submissionWork: number,
  ) {
    void gpu.lost.then(({ message }) => (this.loss = message));
  }

  /** Makes WebGPU calls, and throws if any failed. It does not wait for the work that they submit. */
  async checked<Result>(calls: () => Result): Promise<Result> {
    for (const filter of ERROR_FILTERS) this.gpu.pushErrorScope(filter);
    try {
      return calls();
    } finally {
      await this.closeScopes();
    }
  }

  /** Waits for a promise of WebGPU's. */
  async wait<Result>(promise: Promise<Result>): Promise<Result> {
    const result = await promise.catch((error: unknown) => {
      throw this.failure(`failed (${this.loss ?? messageOf(error)})`);
    });
    if (this.loss !== undefined) throw this.failure(`was lost (${this.loss})`);
    return result;
  }

  /** Lends the first `bytes` of a buffer to `use`, once the work that fills it is done. */
  async read(buffer: GPUBuffer, bytes: number, use: (data: ArrayBuffer) => void): Promise<void> {
    await this.wait(buffer.mapAsync(MAP_MODE_READ, 0, bytes));
    try {
      use(buffer.getMappedRange(0, bytes));
    } finally {
      buffer.unmap();
    }
  }

  /** @param groups What each kind of bind group holds, in the order of the shaders' `@binding`s. */
  layouts<Group extends string>(
    groups: Record<Group, GPUBufferBindingType[]>,
  ): Record<Group, GPUBindGroupLayout> {
    const layouts = Object.entries<GPUBufferBindingType[]>(groups).map(([group, types]) => {
      const entries = types.map((type, binding) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { type },
      }));
      return [group, this.gpu.createBindGroupLayout({ entries })];
    });
    return Object.fromEntries(layouts) as Record<Group, GPUBindGroupLayout>;
  }

  bind(layout: GPUBindGroupLayout, buffers: readonly GPUBuffer[]): GPUBindGroup {
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    return this.gpu.createBindGroup({ layout, entries });
  }

  private async closeScopes(): Promise<void> {
    const [memory, ...others] = await this.wait(
      Promise.all(ERROR_FILTERS.map(() => this.gpu.popErrorScope())),
    );
    // Whatever uses a buffer that could not be allocated fails too, so memory is blamed first.
    if (memory) {
      throw new DeviceError(
        `${this.name} ran out of memory. Use fewer --chains, or use --engine simd.`,
      );
    }
    const error = others.find((other) => other !== null);
    if (error) throw this.failure(`failed (${error.message.trim()})`);
  }

  private failure(what: string): DeviceError {
    return new DeviceError(`${this.name} ${what}. Try again, or use --engine simd.`);
  }
}

/** Buffers that are freed together. */
export class Buffers {
  private readonly all: GPUBuffer[] = [];

  constructor(private readonly device: Device) {}

  /** Zeros, for shaders to use. */
  storage(bytes: number): GPUBuffer {
    return this.create(bytes, USAGE.storage | USAGE.copySource | USAGE.copyTarget);
  }

  uniform(bytes: number): GPUBuffer {
    return this.create(bytes, USAGE.uniform | USAGE.copyTarget);
  }

  /** For the host to read. */
  staging(bytes: number): GPUBuffer {
    return this.create(bytes, USAGE.mapRead | USAGE.copyTarget);
  }

  holding(kind: 'storage' | 'uniform', words: Uint32Array<ArrayBuffer>): GPUBuffer {
    const buffer = this[kind](words.byteLength);
    this.device.gpu.queue.writeBuffer(buffer, 0, words);
    return buffer;
  }

  free(): void {
    for (const buffer of this.all.splice(0)) buffer.destroy();
  }

  private create(size: number, usage: GPUBufferUsageFlags): GPUBuffer {
    const buffer = this.device.gpu.createBuffer({ size, usage });
    this.all.push(buffer);
    return buffer;
  }
}
