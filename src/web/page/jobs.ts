/** Runs a job on a worker, so that the page never waits. */
import type { Advance, Failure, Jobs, News, Order } from '../contract.js';

export class JobError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export interface Running<Value> {
  /** It never settles once the job is cancelled. */
  readonly done: Promise<Value>;
  /** Asks for what there is so far. */
  stop(): void;
  cancel(): void;
}

/** The build puts the worker's code into the page, so that starting one asks nothing of the network. */
const sourceUrl = URL.createObjectURL(
  new Blob([document.getElementById('worker')?.textContent ?? ''], { type: 'text/javascript' }),
);

/** It loads while the user reads. Ending a worker after each job gives all its memory back. */
let spare = new Worker(sourceUrl);

export function start<Name extends keyof Jobs>(
  job: Name,
  values: Parameters<Jobs[Name]>,
  onAdvance?: (advance: Advance) => void,
): Running<Awaited<ReturnType<Jobs[Name]>>> {
  const worker = spare;
  spare = new Worker(sourceUrl);
  const order = (message: Order): void => {
    worker.postMessage(message);
  };
  const cancel = (): void => {
    worker.onmessage = null;
    worker.terminate();
  };
  const done = new Promise<never>((resolve, reject) => {
    worker.onmessage = ({ data: news }: MessageEvent<News>) => {
      if ('advance' in news) onAdvance?.(news.advance);
      else if ('value' in news) resolve(news.value as never);
      else reject(new JobError(news.failure));
    };
    worker.onerror = ({ message }) => {
      reject(new JobError({ message: `The browser could not go on: ${message}` }));
    };
  });
  order({ job, values });
  return {
    done: done.finally(cancel),
    cancel,
    stop: () => {
      order('stop');
    },
  };
}
