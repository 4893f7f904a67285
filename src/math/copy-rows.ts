/** A shorter row is copied sooner by a loop than by a call. */
const LONG_ROW = 32;

/** Copies the first `length` values of every row of `source` into rows of another width. */
export function copyRows<Values extends Uint32Array | Float32Array | Float64Array | Uint8Array>(
  source: Values,
  sourceWidth: number,
  target: Values,
  targetWidth: number,
  length: number,
): void {
  if (sourceWidth === length && targetWidth === length) {
    target.set(source);
    return;
  }
  for (let from = 0, to = 0; from < source.length; from += sourceWidth, to += targetWidth) {
    if (length >= LONG_ROW) target.set(source.subarray(from, from + length), to);
    else for (let at = 0; at < length; at++) target[to + at] = source[from + at];
  }
}
