/** gpu.js keeps one WebGPU device for the whole process, and only logs its errors. This minds it. */
import { DeviceError, EngineUnavailableError, messageOf } from '../../../platform/errors.js';
import { findAdapter, type FoundAdapter } from '../../../platform/webgpu.js';
import { loadGpuJs, type Device, type KernelQueue } from './runtime.js';

const ENGINE = 'gpujs:webgpu';
const ERROR_KINDS = ['validation', 'out-of-memory', 'internal'] as const;

/** gpu.js keeps this many read-back buffers for a kernel, and allocates afresh for further calls. */
const CALLS_IN_FLIGHT = 3;

let shared: SharedDevice | undefined;

/** Opening and releasing take turns, as each may replace the shared device. */
let lastChange: Promise<unknown> = Promise.resolve();

function inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
  const result = lastChange.then(change);
  lastChange = result.catch(() => undefined);
  return result;
}

export function openDevice(wanted: string | undefined): Promise<Device> {
  return inTurn(async () => {
    const search = await findAdapter(wanted);
    if (!search.found) throw new EngineUnavailableError(ENGINE, search.reason, search.remedy);
    if (shared === undefined || shared.failure) shared = await acquire(search);
    const device = shared;
    if (device.name !== search.name) {
      throw new EngineUnavailableError(
        ENGINE,
        `gpu.js is already using ${device.name}, and can use only one device at a time`,
        'Let the other fit finish, or use --engine webgpu.',
      );
    }

    const user = Symbol();
    device.users.add(user);
    return {
      name: device.name,
      maxBufferBytes: device.maxBufferBytes,
      offered: (action) => offering(search.adapter, action),
      queue: () => device.queue(),
      release: () =>
        inTurn(async () => {
          device.users.delete(user);
          if (device.users.size > 0 || shared !== device) return;
          shared = undefined;
          await (await loadGpuJs()).WebGPUContext.destroy();
        }),
    };
  });
}

async function acquire({ adapter, name }: FoundAdapter): Promise<SharedDevice> {
  const { WebGPUContext } = await loadGpuJs();
  await WebGPUContext.destroy();
  try {
    const { device } = await offering(adapter, () => WebGPUContext.acquire());
    return new SharedDevice(name, device);
  } catch (error) {
    const reason = `${name} gave no device (${messageOf(error)})`;
    throw new EngineUnavailableError(ENGINE, reason, 'Use --engine gpujs:webasm.');
  }
}

/** gpu.js takes whatever adapter `navigator.gpu` gives, so that stands for ours during `action`. */
function offering<Result>(adapter: GPUAdapter, action: () => Result): Result {
  const original = Object.getOwnPropertyDescriptor(globalThis, 'navigator');
  const gpu = { requestAdapter: () => Promise.resolve(adapter) };
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  try {
    return action();
  } finally {
    if (original) Object.defineProperty(globalThis, 'navigator', original);
    else Reflect.deleteProperty(globalThis, 'navigator');
  }
}

class SharedDevice {
  readonly users = new Set<symbol>();
  readonly maxBufferBytes: number;
  /** The first failure stands for good: after it, any buffer may hold zeros. */
  failure: DeviceError | undefined;

  constructor(
    readonly name: string,
    private readonly device: GPUDevice,
  ) {
    const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
    this.maxBufferBytes = Math.min(maxStorageBufferBindingSize, maxBufferSize);
    device.onuncapturederror = ({ error }): void => {
      this.fail(error.message);
    };
    void device.lost.then(({ message }) => this.fail(`it was lost (${message})`));
  }

  queue(): KernelQueue {
    const lanes = Array.from<unknown>({ length: CALLS_IN_FLIGHT });
    let calls = 0;
    return (build, call) => {
      const lane = calls++ % CALLS_IN_FLIGHT;
      const result = Promise.resolve(lanes[lane]).then(() => this.run(build, call));
      lanes[lane] = result.then(
        () => undefined,
        () => undefined,
      );
      return result;
    };
  }

  private async run(build: () => unknown, call: () => unknown): Promise<unknown> {
    try {
      this.check();
      for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
      const built = Promise.resolve().then(build);
      const result = built.then(call);
      // Once built, a call submits all its work before it returns, so the scopes need not wait.
      const errors = built.then(this.popScopes, this.popScopes);
      const [, output] = await Promise.all([errors, result]);
      this.check();
      return output;
    } catch (error) {
      throw this.fail(messageOf(error));
    }
  }

  private readonly popScopes = async (): Promise<void> => {
    const errors = await Promise.all(ERROR_KINDS.map(() => this.device.popErrorScope()));
    for (const error of errors) if (error) this.fail(error.message);
  };

  private check(): void {
    if (this.failure) throw this.failure;
  }

  private fail(reason: string): DeviceError {
    return (this.failure ??= new DeviceError(
      `${this.name} failed: ${reason.split('\n')[0]}. Try fewer chains, or --engine gpujs:webasm.`,
    ));
  }
}
