/** What a command is doing, as a terminal and a page say it. */
export const PHASE_TITLES = {
  reading: 'Reading',
  warmup: 'Warming up',
  sampling: 'Sampling',
  summarizing: 'Summarising',
  checking: 'Checking',
  estimating: 'Estimating',
  simulating: 'Simulating',
  predicting: 'Predicting',
  benchmarking: 'Timing',
};
