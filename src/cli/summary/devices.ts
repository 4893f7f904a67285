import type { DevicesResult, EngineStatus } from '../../commands/devices.js';
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import {
  facts,
  heading,
  note,
  paragraph,
  type Block,
  type Fact,
} from '../../report/terminal/page.js';

export function summarizeDevices(result: DevicesResult): Block[] {
  return [
    heading('Engines'),
    facts(...result.engines.map(engineFact)),
    ...adaptersSection(result),
    ...autoSection(result),
  ];
}

function engineFact(engine: EngineStatus): Fact {
  return engine.available
    ? [engine.name, `runs on ${engine.device}`]
    : [engine.name, `cannot run: ${engine.reason}. ${engine.remedy}`];
}

function adaptersSection({ adapters }: DevicesResult): Block[] {
  const title = heading('WebGPU adapters');
  if (adapters.length === 0) return [title, paragraph('None was found.')];
  const list = facts(
    ...adapters.map(({ name, software }): Fact => [software ? 'Not a GPU' : 'GPU', name]),
  );
  const notes = [
    adapters.some(({ software }) => software) &&
      'A software adapter is the CPU acting as a GPU. It is slow, and runs only when its engine is named with --engine.',
    new Set(adapters.map(({ name }) => name)).size < adapters.length &&
      "Of GPUs with one name, the first runs. CUDA_VISIBLE_DEVICES chooses another of NVIDIA's, and DRI_PRIME another of AMD's or Intel's.",
  ];
  return [title, list, ...notes.flatMap((text) => (text ? note(text) : []))];
}

function autoSection({ auto, threads }: DevicesResult): Block[] {
  const size = `${fixed(auto.largeFromResponseSweeps / 1e9, 0)} billion response-sweeps (about responses × chains × sweeps)`;
  const choice =
    auto.largeJobs === auto.smallJobs
      ? `${auto.smallJobs}, for every job. With a working GPU, it would take that from ${size}.`
      : `${auto.largeJobs} from ${size}, and ${auto.smallJobs} for smaller jobs.`;
  return [
    heading('Defaults'),
    facts(['--engine auto', `takes ${choice}`], ['--threads', counted(threads, 'thread')]),
  ];
}
