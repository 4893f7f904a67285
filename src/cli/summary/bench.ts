import type { BenchResult, EngineBench, Timing } from '../../analysis/bench/result.js';
import type { Figure } from '../../analysis/result.js';
import { counted } from '../../data/phrases.js';
import {
  facts,
  heading,
  note,
  paragraph,
  table,
  type Block,
  type Column,
} from '../terminal/page.js';
import { fixed, percent } from './wording.js';

export function summarizeBench(result: BenchResult): Block[] {
  return [
    heading('Benchmark'),
    facts(
      ['Model', `${result.model}, with a base rate of 0.5`],
      ['Processor', `${result.processor}, ${counted(result.threads, 'thread')}`],
      ['Seed', result.seed],
    ),
    ...result.engines.flatMap(engineSection),
    note(
      'Speed is in response-sweeps a second: responses × chains × sweeps ÷ seconds. ESS/s is the smallest bulk ESS over the ' +
        "seconds of a short fit, which kernels, transfers and the host share as shown; it is blank where a fit needs more --time or --memory. MB is the process's peak memory.",
    ),
  ];
}

function engineSection({ name, device, software, check, timings }: EngineBench): Block[] {
  const errors = `off by at most ${check.likelihoodError?.toExponential(0) ?? 'NaN'} from float64, and ${fixed(check.posteriorError, 3)} from the exact posterior`;
  const timed = timings.filter(({ skipped }) => skipped === null);
  return [
    heading(`${name} on ${device}`),
    paragraph(
      `Check ${check.passed ? 'passed' : 'FAILED'}: ${errors}.${software ? ' This is a software adapter: its speed says nothing about a GPU.' : ''}`,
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

function sizeOf({ respondents, items }: Timing): string {
  return `${respondents}x${items}`;
}

function abbreviated(value: Figure | undefined): string {
  if (value === null || value === undefined) return '';
  const thousands = Math.max(0, Math.min(4, Math.floor(Math.log10(value) / 3)));
  return (
    String(Number((value / 1000 ** thousands).toPrecision(3))) + ['', 'k', 'M', 'G', 'T'][thousands]
  );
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
  { title: 'ESS/s', isFigure: true, cell: ({ fit }) => abbreviated(fit?.essPerSecond) },
  shareColumn('Kernels', 'kernels'),
  shareColumn('Transfers', 'transfers'),
  shareColumn('Host', 'host'),
  { title: 'MB', isFigure: true, cell: ({ peakMegabytes }) => fixed(peakMegabytes, 0) },
];
