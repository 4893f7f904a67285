/** The worker that does one of the page's jobs. */
import { AmbiguityError } from '../../data/reading/ambiguity.js';
import { messageOf } from '../../platform/errors.js';
import { lendCallingThread } from '../../platform/threads.js';
import type { Failure, News, Order } from '../contract.js';
import { createJobs } from './jobs.js';
import { TooLargeError } from './limits.js';

lendCallingThread();

const tell = (news: News): void => {
  self.postMessage(news);
};
const stopping = new AbortController();
const jobs = createJobs(stopping.signal, (advance) => {
  tell({ advance });
});

self.onmessage = async ({ data: order }: MessageEvent<Order>) => {
  if (order === 'stop') {
    stopping.abort();
    return;
  }
  try {
    tell({ value: await (jobs[order.job] as (...values: unknown[]) => unknown)(...order.values) });
  } catch (error) {
    tell({ failure: failureOf(error) });
  }
};

function failureOf(error: unknown): Failure {
  if (error instanceof AmbiguityError)
    return { message: `${error.doubt}.${error.advice}`, alternatives: error.alternatives };
  return {
    message: messageOf(error),
    ...(error instanceof TooLargeError && { command: error.command }),
  };
}
