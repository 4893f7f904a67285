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
    adapters.filter(({ software }) => !software).length > 1 &&
      'A long run on webgpu is shared among the GPUs that are listed beside it above. --device A+B shares it among others.',
  ];
  return [title, list, ...notes.flatMap((text) => (text ? note(text) : []))];
}

function autoSection({ auto, threads }: DevicesResult): Block[] {
  const size = `${fixed(auto.largeFromResponseSweeps / 1e9, 0)} billion response-sweeps (about responses × chains × sweeps)`;
  const choice =
    auto.largeJobs === auto.smallJobs
      ? `${auto.smallJobs}, for every job. With a working GPU, it would try that from ${size}.`
      : `${auto.smallJobs}, or ${auto.largeJobs} where a brief timing shows that to be faster, from ${size}.`;
  return [
    heading('Defaults'),
    facts(['--engine auto', `takes ${choice}`], ['--threads', counted(threads, 'thread')]),
  ];
}
