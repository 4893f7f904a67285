/** Runs the likelihood kernels on given states, each as a chain. */
import { YES } from '../../data/responses.js';
import type { GcmModel } from '../../models/gcm/model.js';
import type { Evaluation, Probe } from '../engine.js';
import type { Device } from './device.js';
import type { Kernels } from './kernels.js';
import type { Span } from './layout.js';
import { openWorkspace } from './workspace.js';

export async function evaluateProbes(
  device: Device,
  kernels: Kernels,
  model: GcmModel,
  probes: readonly Probe[],
): Promise<Evaluation[]> {
  if (probes.length === 0) return [];
  const [workspace, pipelines] = await openWorkspace(
    { device, kernels, model, chains: probes.length, superchainSize: 1, probing: true },
    ['probeItems', 'probeRespondents', 'settle'],
  );
  const { state } = workspace;
  const rows = workspace.layout.state;
  const respondents = model.data.respondents.length;

  const fill = (span: Span, valueAt: (probe: Probe, row: number) => number): void => {
    state.fill(span, Float32Array, (row, chain) => valueAt(probes[chain], row));
  };
  const respondentLogit = ({ ability, bias }: Probe['proposed'], row: number): number =>
    row < respondents ? ability[row] : bias[row - respondents];
  const byProbe = async (span: Span): Promise<Float32Array[]> => {
    const values = new Float32Array((await state.read(span)).buffer);
    return probes.map((_probe, chain) =>
      Float32Array.from({ length: span.count }, (_, row) => values[row * probes.length + chain]),
    );
  };

  try {
    await device.checked(() => {
      fill(rows.respondentLogits, ({ current }, row) => respondentLogit(current, row));
      fill(rows.proposedRespondents, ({ proposed }, row) => respondentLogit(proposed, row));
      fill(rows.itemLogits, ({ current }, item) => current.difficulty[item]);
      fill(rows.proposedDifficulty, ({ proposed }, item) => proposed.difficulty[item]);
      fill(rows.signedEase, ({ current }, item) => (current.key[item] === YES ? 1 : -1));
      fill(rows.baseRate, ({ current }) => current.baseRate);
      workspace.runAll([
        workspace.overUnits(pipelines.settle, respondents),
        ...workspace.overLines(pipelines.probeItems, 'items'),
        ...workspace.overLines(pipelines.probeRespondents, 'respondents'),
      ]);
    });
    const rowLogLikelihood = await byProbe(rows.logLikelihood);
    const rowLogRatio = await byProbe(rows.rowLogRatio);
    const keyLogOdds = await byProbe(rows.keyLogOdds);
    const columnLogRatio = await byProbe(rows.columnLogRatio);
    return probes.map((_, probe) => ({
      rowLogLikelihood: rowLogLikelihood[probe],
      rowLogRatio: rowLogRatio[probe],
      keyLogOdds: keyLogOdds[probe],
      columnLogRatio: columnLogRatio[probe],
    }));
  } finally {
    workspace.free();
  }
}
