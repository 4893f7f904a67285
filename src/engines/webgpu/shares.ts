/** Cuts each kernel's work into shares, so that no dispatch holds the device for long. */
import type { Lines } from '../../data/responses.js';
import { WORD_BYTES, type Buffers, type Device } from './device.js';
import { linesScanned, type Fused } from './fusion.js';
import { pagesOf, wordsIn } from './segments.js';

/** Roughly what a node costs, in the response-sweeps by which submissions are measured. */
const WORK_PER_NODE = { forTask: 1 / 8, forResponse: 1 / 32 };

/** What one dispatch of a kernel covers. */
export interface Share {
  readonly tasks: number;
  readonly work: number;
  /** The responses of its tasks, if it goes through any. */
  readonly page?: GPUBuffer;
}

/** Kernels that go through the same lines have the same pages, which it sends to the device. */
export function sharesOf(
  { maxBufferBytes, habits }: Device,
  buffers: Buffers,
  kernels: readonly Fused[],
  chains: number,
): Share[][] {
  const pages = new Map<Lines, Omit<Share, 'work'>[]>();
  const upload = (lines: Lines): Omit<Share, 'work'>[] => {
    const users = kernels.filter((kernel) => linesScanned(kernel).includes(lines));
    const fraction = habits.submissionWork / (chains * Math.max(...users.map(workOf)));
    const mostWords = Math.min(maxBufferBytes / WORD_BYTES, fraction * wordsIn(lines));
    return Array.from(pagesOf(lines, mostWords), ({ segments, words }) => ({
      tasks: segments,
      page: buffers.holding('storage', words),
    }));
  };
  return kernels.map((kernel) => {
    const [work, lines] = [chains * workOf(kernel), linesScanned(kernel).at(0)];
    if (!lines) return [{ tasks: kernel.range.count, work }];
    const own = pages.get(lines) ?? upload(lines);
    pages.set(lines, own);
    return own.map((share) => ({ ...share, work: work / own.length }));
  });
}

/** For one chain. */
function workOf({ range, members }: Fused): number {
  const { forTask, forResponse } = WORK_PER_NODE;
  return members.reduce(
    (sum, { reads, lines }) =>
      sum + reads.length * (range.count * forTask + (lines?.others.length ?? 0) * forResponse),
    0,
  );
}
