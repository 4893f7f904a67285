/** An address that is indexed like an array, with no length and no checks. */
@unmanaged
export class Span<Value> {
  @operator('[]')
  get(index: i32): Value {
    return load<Value>(changetype<usize>(this) + ((<usize>index) << alignof<Value>()));
  }

  @operator('[]=')
  set(index: i32, value: Value): void {
    store<Value>(changetype<usize>(this) + ((<usize>index) << alignof<Value>()), value);
  }

  from(index: i32): Span<Value> {
    return changetype<Span<Value>>(changetype<usize>(this) + ((<usize>index) << alignof<Value>()));
  }
}

/** Zeros, since memory is never used twice. */
export function allocate<Value>(length: i32): Span<Value> {
  return changetype<Span<Value>>(heap.alloc((<usize>length) << alignof<Value>()));
}

/** For an array that is yet to be allocated. */
export function later<Value>(): Span<Value> {
  return changetype<Span<Value>>(0);
}
