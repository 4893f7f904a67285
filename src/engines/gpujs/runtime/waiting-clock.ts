import type { PassCall, Passes } from './passes.js';

/** Measures how long a thread has nothing to do but wait for its kernels. */
export class WaitingClock implements Passes {
  seconds = 0;
  private waiting = 0;
  private since = 0;

  /** @param callers How many cohorts run side by side. */
  constructor(
    private readonly passes: Passes,
    private readonly callers: number,
  ) {}

  async run(call: PassCall): Promise<void> {
    if (++this.waiting === this.callers) this.since = performance.now();
    await this.passes.run(call);
    if (this.waiting-- === this.callers) this.seconds += (performance.now() - this.since) / 1000;
  }
}
