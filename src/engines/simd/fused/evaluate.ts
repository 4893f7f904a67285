import type { GcmModel } from '../../../models/gcm/model.js';
import type { Evaluation, Probe } from '../../engine.js';
import {
  fusedModel,
  ITEMS,
  Kernel,
  LANES,
  RESPONDENTS,
  VECTOR_BYTES,
  writeLane,
} from './kernel.js';

/** Runs the kernel's likelihood passes on probes, four at a time as chains are. */
export function evaluateProbes(
  module: WebAssembly.Module,
  model: GcmModel,
  probes: readonly Probe[],
): Evaluation[] {
  const respondents = model.data.respondents.length;
  const items = model.data.items.length;
  const kernel = new Kernel(module, fusedModel(model));
  const { exports } = kernel;
  kernel.createBundle();
  const [newRespondents, rowResults] = [0, 1].map(() =>
    kernel.allocate(2 * respondents * VECTOR_BYTES),
  );
  const [newItems, keys, columnResults] = [0, 1, 2].map(() =>
    kernel.allocate(2 * items * VECTOR_BYTES),
  );

  const put = (address: number, lane: number, values: ArrayLike<number>, first = 0): void => {
    writeLane(kernel.floats(address, (first + values.length) * LANES), lane, values, first);
  };
  const putLogits = (
    rows: number,
    columns: number,
    lane: number,
    logits: Probe['proposed'],
  ): void => {
    put(rows, lane, logits.ability);
    if (model.freeBias) put(rows, lane, logits.bias, respondents);
    if (model.freeDifficulty) put(columns, lane, logits.difficulty);
  };
  const take = (address: number, lane: number, entry: number, units: number): Float32Array =>
    kernel
      .floats(address + entry * units * VECTOR_BYTES, units * LANES)
      .filter((_, index) => index % LANES === lane);

  const evaluations: Evaluation[] = [];
  for (let first = 0; first < probes.length; first += LANES) {
    const bundle = probes.slice(first, first + LANES);
    bundle.forEach(({ current, proposed }, lane) => {
      putLogits(exports.logitsAddress(RESPONDENTS), exports.logitsAddress(ITEMS), lane, current);
      putLogits(newRespondents, newItems, lane, proposed);
      put(keys, lane, current.key);
      put(exports.baseRateAddress(), lane, [current.baseRate]);
    });
    exports.deriveOdds();
    exports.probeItems(newItems, columnResults);
    exports.probeRespondents(newRespondents, keys, rowResults);
    for (let lane = 0; lane < bundle.length; lane++) {
      evaluations.push({
        keyLogOdds: take(columnResults, lane, 0, items),
        columnLogRatio: take(columnResults, lane, 1, items),
        rowLogLikelihood: take(rowResults, lane, 0, respondents),
        rowLogRatio: take(rowResults, lane, 1, respondents),
      });
    }
  }
  return evaluations;
}
