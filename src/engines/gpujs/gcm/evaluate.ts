/** Runs the kernels on given states. */
import { cellProbability } from '../../../../kernels/gpujs/gcm/cells.js';
import { forEachInLine, type Lines } from '../../../data/responses.js';
import type { GcmModel } from '../../../models/gcm/model.js';
import type { Evaluation, Probe } from '../../engine.js';
import { createTable } from '../host/table.js';
import { mostChains, mostRows } from '../runtime/limits.js';
import { CompiledPasses } from '../runtime/passes.js';
import type { Runtime } from '../runtime/runtime.js';
import { createLikelihood, likelihoodPasses } from './likelihoods.js';
import { stateFrom, type CohortState } from './state.js';
import { createRespondentTable, fillRespondents, fillSignedEases, largestTable } from './tables.js';

const STATES_PER_CALL = 64;

/** A respondent, an item and a label. */
const CELL_WIDTH = 3;

export async function evaluateGcm(
  runtime: Runtime,
  model: GcmModel,
  probes: readonly Probe[],
  maxBufferBytes: number,
): Promise<Evaluation[]> {
  const passes = new CompiledPasses(runtime, likelihoodPasses(model), maxBufferBytes);
  const evaluations: Evaluation[] = [];
  try {
    for (const batch of batches(model, probes, maxBufferBytes)) {
      const currents = batch.map(({ current }) => current);
      const proposals = batch.map(({ proposed }) => proposed);
      const state = stateFrom(model, currents, proposals);
      const { chains, respondents, items } = state;
      const likelihood = createLikelihood(model, state);
      const keyLogOdds = new Float64Array(items.slots);
      const rowLogLikelihoods = new Float64Array(respondents.slots);

      await likelihood.compareItems(passes);
      likelihood.keyLogOdds(keyLogOdds);
      await likelihood.compareRespondents(passes);
      likelihood.rowLogLikelihoods(rowLogLikelihoods);
      const cells = await cellProbabilities(runtime, model, state, maxBufferBytes);

      for (let chain = 0; chain < chains; chain++) {
        evaluations.push({
          rowLogLikelihood: ofChain(rowLogLikelihoods, chain, chains),
          rowLogRatio: ofChain(respondents.logRatios, chain, chains),
          keyLogOdds: ofChain(keyLogOdds, chain, chains),
          columnLogRatio: ofChain(items.logRatios, chain, chains),
          responseProbability: ofChain(cells, chain, chains),
        });
      }
    }
    return evaluations;
  } finally {
    passes.release();
  }
}

/** `[response][chain]`, with the responses in the order of `data.byRespondent.others`. */
async function cellProbabilities(
  runtime: Runtime,
  { data }: GcmModel,
  state: CohortState,
  maxBufferBytes: number,
): Promise<Float32Array> {
  const { chains } = state;
  const cells = listCells(data.byRespondent);
  const respondents = createRespondentTable(state.respondents);
  const signedEases = createTable(state.items, 1);
  fillRespondents(respondents, state.respondents.current);
  fillSignedEases(signedEases, state);

  const probabilities = new Float32Array(data.count * chains);
  const pageRows = mostRows(Math.max(chains, CELL_WIDTH), maxBufferBytes);
  for (let first = 0; first < data.count; first += pageRows) {
    const rows = Math.min(pageRows, data.count - first);
    const values = cells.subarray(first * CELL_WIDTH, (first + rows) * CELL_WIDTH);
    const kernel = runtime.compile(
      { body: cellProbability, outputs: 1 },
      { chains, rows, constants: { cells: { values, size: [CELL_WIDTH, rows] } } },
    );
    try {
      probabilities.set(await kernel.run([respondents, signedEases]), first * chains);
    } finally {
      kernel.release();
    }
  }
  return probabilities;
}

function batches(model: GcmModel, all: readonly Probe[], maxBufferBytes: number): Probe[][] {
  const size = Math.min(STATES_PER_CALL, mostChains(largestTable(model), maxBufferBytes));
  return Array.from({ length: Math.ceil(all.length / size) }, (_, batch) =>
    all.slice(batch * size, (batch + 1) * size),
  );
}

function ofChain(values: ArrayLike<number>, chain: number, chains: number): Float64Array {
  return Float64Array.from(
    { length: values.length / chains },
    (_, unit) => values[unit * chains + chain],
  );
}

function listCells(rows: Lines): Uint32Array {
  const cells = new Uint32Array(CELL_WIDTH * rows.others.length);
  let next = 0;
  for (let respondent = 0; respondent < rows.count; respondent++) {
    forEachInLine(rows, respondent, (item, label) => {
      cells[next++] = respondent;
      cells[next++] = item;
      cells[next++] = label;
    });
  }
  return cells;
}
