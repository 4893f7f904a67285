/** The typed wrapper round gpu.js. Nothing else calls it, or knows its private parts. */
import { EngineUnavailableError } from '../../../platform/errors.js';
import { takeTurns } from '../../../platform/threads.js';

export type Mode = 'webgpu' | 'webasm' | 'cpu';

/** An array that a kernel reads. */
export interface Table {
  readonly values: Float32Array | Uint32Array;
  /** Its extent in each dimension, the fastest first. */
  readonly size: readonly number[];
}

export type Value = Table | number;

/** A function for gpu.js to compile, and how many numbers it returns. */
export interface KernelSource {
  readonly body: (this: never, ...values: never[]) => number | number[];
  readonly outputs: number;
}

export interface KernelShape {
  readonly chains: number;
  readonly rows: number;
  /** Uploaded once. */
  readonly constants: Readonly<Record<string, Value>>;
}

export interface Kernel {
  /** Gives `[row][chain][output]`. The arguments must stay as they are until it is done. */
  run(values: readonly Value[]): Promise<Float32Array>;
  release(): void;
}

export interface Runtime {
  readonly mode: Mode;
  compile(source: KernelSource, shape: KernelShape): Kernel;
}

/** Builds one kernel, if need be, and calls it. Any failure of the device is a `DeviceError`. */
export type KernelQueue = (build: () => unknown, call: () => unknown) => Promise<unknown>;

export interface Device {
  readonly name: string;
  readonly maxBufferBytes: number;
  /** Runs `action` while `navigator.gpu` exists, which is how gpu.js checks for WebGPU. */
  offered<Result>(action: () => Result): Result;
  queue(): KernelQueue;
  release(): Promise<void>;
}

/** The parts of gpu.js that we use, which its own declarations leave out or type as `any`. */
interface GpuJs {
  readonly GPU: new (settings: { mode: Mode }) => {
    createKernel(body: unknown, settings: object): Compiled;
  };
  readonly input: (values: Table['values'], size: Table['size']) => unknown;
  readonly WebGPUContext: {
    acquire(): Promise<{ device: GPUDevice }>;
    destroy(): Promise<void>;
  };
}

interface Compiled {
  (...values: unknown[]): unknown;
  readonly kernel: {
    readonly constructor: { readonly mode: string };
    build(...values: unknown[]): unknown;
    destroy(): void;
    _assembleModule?: (...values: unknown[]) => { initial: number; maximum: number };
    _snapshotArguments?: () => unknown[];
    _shapeOutput?: (flat: Float32Array) => Float32Array;
  };
}

/** gpu.js cuts loops short at 1,000 turns unless it is told otherwise. */
const LOOP_LIMIT = 2 ** 30;

export async function loadGpuJs(): Promise<GpuJs> {
  return ((await import('#gpu.js')) as unknown as { default: GpuJs }).default;
}

/** @param device Needed in `webgpu` mode, and only there. */
export async function openRuntime(mode: Mode, device?: Device): Promise<Runtime> {
  const { GPU, input } = await loadGpuJs();
  const gpu = device ? device.offered(() => new GPU({ mode })) : new GPU({ mode });
  const convert = (value: Value): unknown =>
    typeof value === 'number' ? value : input(value.values, value.size);

  const snapshotOf = snapshots();

  return {
    mode,
    compile({ body, outputs }, { chains, rows, constants }): Kernel {
      const compiled = gpu.createKernel(body, {
        output: [chains, rows],
        constants: Object.fromEntries(
          Object.entries(constants).map(([name, value]) => [name, convert(value)]),
        ),
        loopMaxIterations: LOOP_LIMIT,
        onRequestFallback: () => {
          throw new EngineUnavailableError(
            `gpujs:${mode}`,
            `gpu.js cannot compile ${body.name} in this mode`,
            'Use --engine gpujs:cpu.',
          );
        },
      });
      // Left alone, gpu.js would wrap each thread's outputs in an array of their own.
      compiled.kernel._shapeOutput = (flat) => flat;
      reserveOnlyWhatIsUsed(compiled.kernel);
      const queue = device?.queue();

      return {
        async run(values): Promise<Float32Array> {
          // A CPU's kernels never wait, so a whole block would pass without a turn.
          await takeTurns();
          const converted = values.map(convert);
          const result = await (queue
            ? queue(
                () => compiled.kernel.build(...converted),
                () => {
                  compiled.kernel._snapshotArguments = () => values.map(snapshotOf);
                  return compiled(...converted);
                },
              )
            : compiled(...converted));

          const ran = compiled.kernel.constructor.mode;
          if (ran !== mode) throw new Error(`gpu.js ran ${body.name} in ${ran}, not ${mode}.`);
          const length = rows * chains * outputs;
          const flat = mode === 'cpu' ? flatten(result as NestedResult, length) : result;
          if (flat instanceof Float32Array && flat.length === length) return flat;
          throw new Error(`gpu.js did not give the ${length} numbers of ${body.name}.`);
        },
        release(): void {
          compiled.kernel.destroy();
        },
      };
    },
  };
}

/**
 * Dawn cannot read shared memory, and gpu.js would copy each table to a new array, whose pages cost more
 * than the copy. A kernel that is built uploads its arguments before it returns, so all share these arrays.
 */
function snapshots(): (value: Value, index: number) => unknown {
  const arrays: Float32Array[] = [];
  return (value, index) => {
    if (typeof value === 'number') return { kind: 'scalar', value };
    const { length } = value.values;
    if ((arrays.at(index)?.length ?? 0) < length) arrays[index] = new Float32Array(length);
    arrays[index].set(value.values);
    const dims = [...value.size, 1, 1].slice(0, 3);
    return { kind: 'array', dims, flat: arrays[index].subarray(0, length) };
  };
}

/** A `webasm` kernel's memory never grows, yet would reserve 256 MB, which counts towards `ulimit -v`. */
function reserveOnlyWhatIsUsed(kernel: Compiled['kernel']): void {
  const assemble = kernel._assembleModule?.bind(kernel);
  if (assemble === undefined) return;
  kernel._assembleModule = (...values) => {
    const assembled = assemble(...values);
    return { ...assembled, maximum: assembled.initial };
  };
}

/** What `cpu` mode gives: rows of single outputs, or of lists of outputs. */
type NestedResult = readonly (Float32Array | readonly Float32Array[])[];

function flatten(rows: NestedResult, length: number): Float32Array {
  const flat = new Float32Array(length);
  let next = 0;
  for (const row of rows) {
    for (const part of row instanceof Float32Array ? [row] : row)
      for (let index = 0; index < part.length; index++) flat[next++] = part[index];
  }
  return flat;
}
