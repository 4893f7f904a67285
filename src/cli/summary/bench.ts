import type { BenchResult, EngineBench, Fastest, Timing } from '../../commands/bench/result.js';
import { fixed, percent } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { Column } from '../../report/columns.js';
import {
  facts,
  heading,
  note,
  paragraph,
  table,
  type Block,
  type Fact,
} from '../../report/terminal/page.js';
import { abbreviated, checkSentence, summarizeSteps } from './bench-steps.js';
import { isGcmName } from '../../models/gcm/specification.js';

export function summarizeBench(result: BenchResult): Block[] {
  const timings = result.steps ? summarizeSteps(result, result.steps) : summarizeEngines(result);
  if (result.fastest.length === 0) return timings;
  return [...timings, heading('Fastest here'), facts(...result.fastest.map(fastestFact))];
}

function fastestFact({ flags, essPerSecond, ...size }: Fastest): Fact {
  const basis =
    essPerSecond === null ? 'by the speed of sweeps alone' : `${abbreviated(essPerSecond)} ESS/s`;
  return [sizeOf(size), `${flags} (${basis})`];
}

function summarizeEngines(result: BenchResult): Block[] {
  return [
    heading('Benchmark'),
    facts(
      ['Model', result.model + (isGcmName(result.model) ? ', with a base rate of 0.5' : '')],
      ['Processor', `${result.processor}, ${counted(result.threads, 'thread')}`],
      ['Seed', result.seed],
    ),
    ...result.engines.flatMap(engineSection),
    note(
      'Speed is in response-sweeps a second: responses × chains × sweeps ÷ seconds. ESS/s is the smallest bulk ESS over the ' +
        "seconds of a short fit, which kernels, transfers and the host share as shown; a row without one shows what it would need. MB is the process's peak memory.",
    ),
  ];
}

function engineSection({ name, device, software, check, timings }: EngineBench): Block[] {
  const timed = timings.filter(({ skipped }) => skipped === null);
  return [
    heading(`${name} on ${device}`),
    paragraph(
      `${checkSentence(check)}${software ? ' This is a software adapter: its speed says nothing about a GPU.' : ''}`,
    ),
    ...(timed.length > 0 ? [table(timed, COLUMNS)] : []),
    ...timings.flatMap((timing) =>
      timing.skipped === null
        ? []
        : paragraph(
            `Skipped ${counted(timing.chains, 'chain')} on ${sizeOf(timing)}: ${timing.skipped}`,
          ),
    ),
  ];
}

function sizeOf({ respondents, items }: Pick<Timing, 'respondents' | 'items'>): string {
  return `${respondents}x${items}`;
}

function shareColumn(title: string, part: 'kernels' | 'transfers' | 'host'): Column<Timing> {
  return {
    title,
    isFigure: true,
    cell: ({ fit }) =>
      fit
        ? percent(
            fit.seconds[part] / (fit.seconds.kernels + fit.seconds.transfers + fit.seconds.host),
          )
        : '',
  };
}

const COLUMNS: Column<Timing>[] = [
  { title: 'Data', cell: sizeOf },
  { title: 'Chains', isFigure: true, cell: ({ chains }) => String(chains) },
  { title: 'Start s', isFigure: true, cell: ({ startSeconds }) => fixed(startSeconds, 2) },
  { title: 'Speed', isFigure: true, cell: (timing) => abbreviated(timing.responseSweepsPerSecond) },
  {
    title: 'ESS/s',
    isFigure: true,
    cell: ({ fit, noFit }) => noFit?.replace('needs ', '') ?? abbreviated(fit?.essPerSecond),
  },
  shareColumn('Kernels', 'kernels'),
  shareColumn('Transfers', 'transfers'),
  shareColumn('Host', 'host'),
  { title: 'MB', isFigure: true, cell: ({ peakMegabytes }) => fixed(peakMegabytes, 0) },
];
