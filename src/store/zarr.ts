/**
 * A Zarr store as xarray reads it. It is version 2, which every ArviZ opens; zarrita writes
 * only version 3, which ArviZ before 1.0 does not.
 */
import type { Pieces } from '../platform/output.js';
import { bytesOf } from './documents.js';

type Values = Uint8Array | Int32Array | Uint32Array | Float32Array;

/** In Fortran order: the first dimension varies fastest. Chunks cut only the last. */
export interface ZarrArray {
  readonly dimensions: readonly string[];
  readonly shape: readonly number[];
  readonly dtype: '|u1' | '<i4' | '<f4' | '|O';
  /** Of the last dimension. The final chunk is padded to it. */
  readonly chunkLength: number;
  /** The chunk that begins at this place on the last dimension. */
  readonly chunkFrom: (first: number) => Values;
  readonly attributes?: object;
}

export interface ZarrGroup {
  readonly arrays: Readonly<Record<string, ZarrArray>>;
  readonly attributes: object;
}

const ZARR_FORMAT = { zarr_format: 2 };
const TEXTS_PER_CHUNK = 1 << 16;

/** The length of the fewest equal chunks that cover `length`, with none longer than `most`. */
export function evenChunkLength(length: number, most: number): number {
  return Math.max(1, Math.ceil(length / Math.ceil(Math.max(1, length) / Math.max(1, most))));
}

export function integerVector(dimension: string, values: Exclude<Values, Float32Array>): ZarrArray {
  return {
    dimensions: [dimension],
    shape: [values.length],
    dtype: values instanceof Uint8Array ? '|u1' : '<i4',
    chunkLength: Math.max(1, values.length),
    chunkFrom: () => values,
  };
}

export function textVector(dimension: string, texts: readonly string[]): ZarrArray {
  const chunkLength = evenChunkLength(texts.length, TEXTS_PER_CHUNK);
  return {
    dimensions: [dimension],
    shape: [texts.length],
    dtype: '|O',
    chunkLength,
    chunkFrom: (first) =>
      encodeTexts(Array.from({ length: chunkLength }, (_, at) => texts.at(first + at) ?? '')),
  };
}

/** The store's files, by their paths within it. A chunk is made only when it is read. */
export function* zarrFiles(
  groups: Readonly<Record<string, ZarrGroup>>,
): Generator<[string, Pieces]> {
  const metadata: Record<string, object> = { '.zgroup': ZARR_FORMAT };
  for (const [groupName, group] of Object.entries(groups)) {
    metadata[`${groupName}/.zgroup`] = ZARR_FORMAT;
    metadata[`${groupName}/.zattrs`] = group.attributes;
    for (const [name, array] of Object.entries(group.arrays)) {
      const key = `${groupName}/${name}`;
      metadata[`${key}/.zarray`] = describeArray(array);
      metadata[`${key}/.zattrs`] = { _ARRAY_DIMENSIONS: array.dimensions, ...array.attributes };
      const { shape, chunkLength } = array;
      for (let index = 0; index * chunkLength < shape[shape.length - 1]; index++)
        yield [chunkPath(key, shape.length, index), chunkOf(array, index)];
    }
  }
  const all = { ...metadata, '.zmetadata': { zarr_consolidated_format: 1, metadata } };
  for (const [key, content] of Object.entries(all)) yield [key, [asciiJson(content)]];
}

export function chunkPath(array: string, dimensions: number, index: number): string {
  return `${array}/${'0.'.repeat(dimensions - 1)}${index}`;
}

function* chunkOf({ chunkFrom, chunkLength }: ZarrArray, index: number): Generator<Uint8Array> {
  yield bytesOf(chunkFrom(index * chunkLength));
}

function describeArray({ shape, dtype, chunkLength }: ZarrArray): object {
  return {
    ...ZARR_FORMAT,
    shape,
    chunks: shape.with(-1, chunkLength),
    dtype,
    order: shape.length > 1 ? 'F' : 'C',
    compressor: null,
    // xarray would read any other as the code for a missing value.
    fill_value: null,
    filters: dtype === '|O' ? [{ id: 'vlen-utf8' }] : null,
  };
}

/** zarr-python 2 reads its metadata as ASCII. */
function asciiJson(content: object): string {
  return JSON.stringify(content).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The `vlen-utf8` codec: a count, and then each text after its length in bytes. */
function encodeTexts(texts: readonly string[]): Uint8Array {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(texts.reduce((sum, { length }) => sum + 4 + 3 * length, 4));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, texts.length, true);
  let end = 4;
  for (const text of texts) {
    const { written } = encoder.encodeInto(text, bytes.subarray(end + 4));
    view.setUint32(end, written, true);
    end += 4 + written;
  }
  return bytes.subarray(0, end);
}
