import { blobChunks } from '../chunks.js';
import { DamagedError, messageOf } from '../errors.js';
import type * as node from '../streams.js';
import { fileAt } from './memory-disk.js';

export const gunzip: typeof node.gunzip = async function* (chunks) {
  const source = chunks[Symbol.asyncIterator]();
  const packed = new ReadableStream<BufferSource>({
    async pull(controller): Promise<void> {
      const next = await source.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value.slice());
    },
  });
  const reader = packed.pipeThrough(new DecompressionStream('gzip')).getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } catch (error) {
    throw error instanceof TypeError ? new DamagedError(messageOf(error)) : error;
  }
};

export const standardInput: typeof node.standardInput = () => {
  throw new Error('a browser has none.');
};

export const fileChunks: typeof node.fileChunks = async function* (path) {
  const file = fileAt(path);
  if (!file)
    throw new Error('a browser cannot open a path. Give a File, or the values themselves.');
  try {
    yield* blobChunks(file);
  } catch (cause) {
    throw new Error('it was changed or moved after it was chosen. Choose it again.', { cause });
  }
};
