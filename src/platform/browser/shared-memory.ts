import type * as node from '../shared-memory.js';

/** Buffers that would be shared, had the page's host sent the headers that allow it. */
export const unshared = new WeakSet<ArrayBufferLike>();

export const sharedArray: typeof node.sharedArray = (type, length) => {
  const bytes = length * type.BYTES_PER_ELEMENT;
  if (crossOriginIsolated) return new type(new SharedArrayBuffer(bytes));
  const buffer = new ArrayBuffer(bytes);
  unshared.add(buffer);
  return new type(buffer);
};
