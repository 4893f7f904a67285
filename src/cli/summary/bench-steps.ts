/** What `bench --full` prints: each step as it ends, and then the whole in a few lines. */
import type {
  BenchResult,
  BenchStep,
  EngineCheck,
  SweepSpeed,
  WholeFit,
} from '../../commands/bench/result.js';
import { fixed, percent } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import type { Figure } from '../../findings/result.js';
import {
  facts,
  heading,
  note,
  paragraph,
  renderPage,
  type Block,
  type Fact,
} from '../../report/terminal/page.js';

export function stepLines(step: BenchStep): string {
  const { check, sweeps, fit, message } = step;
  const sentences = [
    check &&
      `${checkSentence(check)} Log acceptance ratios are within ${check.longColumnError?.toExponential(0) ?? 'NaN'}.`,
    sweeps && sweepSentence(sweeps),
    fit && fitSentence(fit),
    message,
  ];
  const title = `${step.engine}${step.device?.endsWith('(software)') ? ' (software)' : ''}, ${step.kind}: ${subjectOf(step)}`;
  const blocks = [heading(title), paragraph(sentences.join(''))];
  return `${renderPage(blocks, { width: 100, bold: false })}\n`;
}

export function summarizeSteps(result: BenchResult, steps: readonly BenchStep[]): Block[] {
  const done = steps.filter(({ outcome }) => outcome === 'done');
  const seconds = steps.reduce((sum, step) => sum + step.seconds, 0);
  return [
    heading('Benchmark'),
    facts(
      ['Steps', `${done.length} of ${steps.length} done, in ${fixed(seconds, 0)} s`],
      ['Processor', `${result.processor}, ${counted(result.threads, 'thread')}`],
      ...result.engines.map(({ name, device }): Fact => [name, device]),
      ['Seed', result.seed],
    ),
    ...(result.engines.some(({ software }) => software)
      ? [
          paragraph(
            'A software adapter only rehearses the steps, at smaller sizes. Its speed says nothing about a GPU.',
          ),
        ]
      : []),
    note(
      'A response-sweep is one response in one sweep of one chain. A fit is timed from reading its file to writing its report.',
    ),
  ];
}

export function checkSentence({ passed, likelihoodError, posteriorError }: EngineCheck): string {
  return `Check ${passed ? 'passed' : 'FAILED'}: off by at most ${likelihoodError?.toExponential(0) ?? 'NaN'} from float64, and ${fixed(posteriorError, 3)} from the exact posterior.`;
}

export function abbreviated(value: Figure | undefined): string {
  if (value === null || value === undefined) return '';
  const thousands = Math.max(0, Math.min(4, Math.floor(Math.log10(value) / 3)));
  return (
    String(Number((value / 1000 ** thousands).toPrecision(3))) + ['', 'k', 'M', 'G', 'T'][thousands]
  );
}

function subjectOf(step: BenchStep): string {
  return [
    `${step.model} on ${grouped(step.respondents)} × ${grouped(step.items)}`,
    step.density < 1 && 'sparse',
    step.cultures > 1 && counted(step.cultures, 'culture'),
    step.chains && counted(step.chains, 'chain'),
    step.threads && counted(step.threads, 'thread'),
    step.keepsDraws && 'every draw kept',
    step.usesEveryGpu && `every GPU (${step.device ?? 'none'})`,
  ]
    .filter(Boolean)
    .join(', ');
}

function sweepSentence(speed: SweepSpeed): string {
  const parts = [
    `${abbreviated(speed.responseSweepsPerSecond)} response-sweeps a second`,
    `${fixed(speed.startSeconds, 2)} s to start`,
    speed.hostShare > 0 && `${percent(speed.hostShare)} of a sweep outside kernels`,
    speed.drawBytesPerSecond && `${abbreviated(speed.drawBytesPerSecond)}B of draws a second`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

function fitSentence(fit: WholeFit): string {
  return (
    `${fixed(fit.seconds, 1)} s, of which ${fixed(fit.samplingSeconds, 1)} s sampling ${counted(fit.chains, 'chain')} for ${counted(fit.sweeps, 'sweep')}; ` +
    `${fit.converged ? 'converged' : 'not converged'}; smallest bulk ESS ${fixed(fit.minEssBulk, 0)}, or ${fixed(fit.essPerSecond, 1)} a second; ` +
    `${fit.accuracy === null ? 'none' : percent(fit.accuracy)} of the key right; ${fixed(fit.peakMegabytes, 0)} MB.`
  );
}
