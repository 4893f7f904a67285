interface TypedArrayType<Values> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike): Values;
}

/**
 * A zeroed array that threads can see without a copy. They may write to one only if it is still all
 * zeros when they are given it, and each in its own places or by adding: see `browser/copies.ts`.
 */
export function sharedArray<Values>(type: TypedArrayType<Values>, length: number): Values {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
}
