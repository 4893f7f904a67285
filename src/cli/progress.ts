/** A progress bar with the time left, on one line of a terminal. */
import type { Progress } from '../options/fit.js';
import { PHASE_TITLES } from '../report/phases.js';

export type Advance = { readonly model?: string | null } & (
  | Progress
  | {
      readonly phase: 'reading' | 'estimating' | 'simulating' | 'benchmarking' | 'predicting';
      readonly fraction: number;
    }
);

type Terminal = Pick<NodeJS.WriteStream, 'columns'> & { write(text: string): unknown };

const BAR_CELLS = 24;
const REDRAW_MILLISECONDS = 100;
/** A pace measured over less is mostly noise. */
const SETTLING_MILLISECONDS = 500;
export const ERASE_LINE = '\r\u001b[K';

export class ProgressBar {
  private drawn: { time: number; phase: string } | undefined;
  /** From where the pace is measured. Warm-up and sampling share one, as both count sweeps. */
  private origin = { time: 0, done: 0, stage: '' };

  constructor(private readonly terminal: Terminal) {}

  update(advance: Advance, time = performance.now()): void {
    const { phase, fraction } = advance;
    const isSweeping = phase === 'warmup' || phase === 'sampling';
    const [stage, done, total] = isSweeping
      ? ['sweeping', advance.sweeps, advance.plannedSweeps]
      : [phase, fraction, 1];
    if (stage !== this.origin.stage || done < this.origin.done) this.origin = { time, done, stage };
    if (this.drawn?.phase === phase && time - this.drawn.time < REDRAW_MILLISECONDS) return;
    this.drawn = { time, phase };

    const parts = [PHASE_TITLES[phase].padEnd(PHASE_TITLES.summarizing.length)];
    if (advance.model) parts.unshift(advance.model.padEnd('gcm2g'.length));
    if (phase !== 'reading') parts.push(bar(fraction));
    const [elapsed, gained] = [time - this.origin.time, done - this.origin.done];
    if (elapsed >= SETTLING_MILLISECONDS && gained > 0)
      parts.push(`${duration((((total - done) / gained) * elapsed) / 1000)} left`);
    if (isSweeping) parts.push(`sweep ${done} of ${total}`);
    // A line that wrapped could not be erased.
    this.terminal.write(ERASE_LINE + parts.join('  ').slice(0, (this.terminal.columns || 80) - 1));
  }

  clear(): void {
    if (this.drawn) this.terminal.write(ERASE_LINE);
    this.drawn = undefined;
  }
}

function bar(fraction: number): string {
  const percent = Math.floor(100 * Math.min(fraction, 1));
  const filled = '█'.repeat(Math.floor((percent * BAR_CELLS) / 100));
  return `${filled.padEnd(BAR_CELLS, '░')} ${String(percent).padStart(3)}%`;
}

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
