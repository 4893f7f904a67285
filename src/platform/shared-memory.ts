interface TypedArrayType<Values> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike): Values;
}

/** A zeroed array that threads can see without a copy, where the platform allows that. */
export function sharedArray<Values>(type: TypedArrayType<Values>, length: number): Values {
  const Storage = typeof SharedArrayBuffer === 'undefined' ? ArrayBuffer : SharedArrayBuffer;
  return new type(new Storage(length * type.BYTES_PER_ELEMENT));
}
