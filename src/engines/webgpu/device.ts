/** A WebGPU device whose failures are thrown. Left to itself, WebGPU carries on and gives zeros. */
import { DeviceError, EngineUnavailableError, messageOf } from '../../platform/errors.js';
import type { Threads } from '../../platform/threads.js';
import { findAdapter } from '../../platform/webgpu.js';
import type { EngineSetup } from '../engine.js';

export const WORD_BYTES = 4;

/** What is read back at once: enough that the fixed costs vanish, and little enough to overlap and reuse. */
export const BATCH_BYTES = 2 ** 25;

/** Larger buffers are no faster. */
const LARGEST_BUFFER = 2 ** 30;

/** How a kind of device likes its work cut. None of it changes a result. */
interface Habits {
  /** In response-sweeps: half a second on a slow device. A display's watchdog resets it after two. */
  readonly submissionWork: number;
  readonly workgroupSize: number;
  readonly isOneTaskAbreast: boolean;
}

/**
 * On a GPU, a workgroup's tasks share a cache. A processor takes them in turn anyway, and if its
 * compiler knows that all lanes have one task, it loads their indices once.
 */
export const HABITS = {
  hardware: { submissionWork: 2 ** 30, workgroupSize: 256, isOneTaskAbreast: false },
  software: { submissionWork: 2 ** 26, workgroupSize: 32, isOneTaskAbreast: true },
} satisfies Record<string, Habits>;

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
  const habits = HABITS[search.software ? 'software' : 'hardware'];
  return new Device(gpu, search.name, Math.min(LARGEST_BUFFER, ...limits), habits, setup.threads);
}

export class Device {
  private loss: string | undefined;

  constructor(
    readonly gpu: GPUDevice,
    readonly name: string,
    readonly maxBufferBytes: number,
    readonly habits: Habits,
    /** They make the host's memory ready for what is read back. */
    readonly threads: Threads,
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

  /** @param bindings In the order of the shaders' `@binding`s. */
  layout(bindings: readonly GPUBufferBindingLayout[]): GPUBindGroupLayout {
    const entries = bindings.map((buffer, binding) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer,
    }));
    return this.gpu.createBindGroupLayout({ entries });
  }

  bind(layout: GPUBindGroupLayout, resources: readonly GPUBufferBinding[]): GPUBindGroup {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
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

  /** Zeros, for shaders to use. An empty buffer could not be bound. */
  storage(bytes: number): GPUBuffer {
    return this.create(
      Math.max(bytes, 4 * WORD_BYTES),
      USAGE.storage | USAGE.copySource | USAGE.copyTarget,
    );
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
