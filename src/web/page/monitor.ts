/** A running job: how far it has come, its chains, and the way to stop it. */
import { grouped } from '../../data/phrases.js';
import { button, element, svgElement } from '../../report/page/elements.js';
import { PHASE_TITLES } from '../../report/phases.js';
import type { Advance, Jobs } from '../contract.js';
import { notice, part } from './controls.js';
import { start } from './jobs.js';

/** Of each chain, the latest. */
const SHOWN_DRAWS = 400;
const [WIDTH, HEIGHT] = [SHOWN_DRAWS, 100];

/** @returns `null` if it failed, which the page then says, or was cancelled. */
export async function monitored<Name extends keyof Jobs>(
  job: Name,
  ...values: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>> | null> {
  const monitor = new Monitor();
  const running = start(job, values, (advance) => {
    monitor.show(advance, job === 'fit');
  });
  const cancelled = new Promise<null>((resolve) => {
    monitor.open(
      () => {
        running.stop();
      },
      () => {
        running.cancel();
        resolve(null);
      },
    );
  });
  const starters = [...document.querySelectorAll<HTMLElement>('.starts-jobs')];
  for (const each of starters) each.inert = true;
  try {
    const value = await Promise.race([running.done, cancelled]);
    part('monitor').replaceChildren();
    return value;
  } catch (error) {
    part('monitor').replaceChildren(notice(error));
    return null;
  } finally {
    for (const each of starters) each.inert = false;
  }
}

class Monitor {
  private readonly phase = element('strong', { role: 'status' }, 'Starting');
  private readonly bar = element('progress', { 'aria-label': 'Progress' });
  private readonly sweeps = element('span', {});
  private readonly judgement = element('p', {});
  private readonly chart = svgElement('svg', {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: 'none',
    role: 'img',
    'aria-label': 'The log posterior of some chains, draw by draw',
  });
  private readonly figure = element(
    'figure',
    { hidden: '' },
    this.chart,
    element(
      'figcaption',
      {},
      'The log posterior of some chains that began apart. Chains that agree share one band.',
    ),
  );
  private readonly stopper = element('span', { hidden: '' });
  private traces: number[][] = [];

  open(stop: () => void, cancel: () => void): void {
    const keep = button('Stop, and keep what there is', () => {
      keep.disabled = true;
      stop();
    });
    const abandon = button('Cancel', cancel);
    this.stopper.append(keep);
    const line = element('p', { class: 'tools' }, this.phase, this.bar, this.sweeps);
    part('monitor').replaceChildren(
      line,
      element('p', { class: 'tools' }, this.stopper, abandon),
      this.figure,
      this.judgement,
    );
    abandon.focus();
  }

  show(
    { phase, fraction, sweeps, plannedSweeps, traces, effectiveDraws }: Advance,
    canStop: boolean,
  ): void {
    if (this.phase.textContent !== PHASE_TITLES[phase])
      this.phase.textContent = PHASE_TITLES[phase];
    this.bar.value = fraction;
    if (sweeps && plannedSweeps) {
      this.sweeps.textContent = `sweep ${grouped(sweeps)} of ${grouped(plannedSweeps)}`;
      this.stopper.hidden = !canStop;
    }
    if (effectiveDraws && Number.isFinite(effectiveDraws.fewest)) {
      const [fewest, needed] = [effectiveDraws.fewest, effectiveDraws.needed].map((count) =>
        grouped(Math.round(count)),
      );
      this.judgement.textContent = `The slowest parameter has ${fewest} effective draws, and needs ${needed}.`;
    }
    if (traces) this.draw(traces);
  }

  private draw(latest: NonNullable<Advance['traces']>): void {
    this.traces = latest.map((draws, chain) =>
      [...(this.traces.at(chain) ?? []), ...draws].slice(-SHOWN_DRAWS),
    );
    const all = this.traces.flat().filter(Number.isFinite);
    const [lowest, highest] = [Math.min(...all), Math.max(...all)];
    const heightOf = (value: number): number =>
      (HEIGHT * (highest - value)) / (highest - lowest) || 0;
    const lines = this.traces.map((draws, chain) =>
      svgElement('polyline', {
        points: draws
          .map(
            (value, draw) => `${(WIDTH * draw) / Math.max(1, draws.length - 1)},${heightOf(value)}`,
          )
          .join(' '),
        style: `--chain: ${chain}`,
      }),
    );
    this.chart.replaceChildren(...lines);
    this.figure.hidden = false;
  }
}
