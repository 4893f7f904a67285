import { InputError } from '../platform/errors.js';
import { processorName } from '../platform/machine.js';
import type { Estimation, EstimatorSetup } from './estimator.js';

/**
 * The engine that a method with only WebAssembly kernels reports.
 *
 * @throws InputError if another was asked for.
 */
export function requireSimd(
  method: string,
  { engine, device }: Pick<EstimatorSetup, 'engine' | 'device'>,
): Estimation['engine'] {
  const flags = [
    ...(engine === 'auto' || engine === 'simd' ? [] : [`--engine ${engine}`]),
    ...(device === undefined ? [] : ['--device']),
  ];
  if (flags.length > 0) {
    throw new InputError(
      `--method ${method} runs only on the simd engine. Drop ${flags.join(' and ')}.`,
    );
  }
  return { name: 'simd', device: processorName() };
}
