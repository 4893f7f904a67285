/** The same on every platform, since a format and an encoding are told from a file's first chunks. */
export const CHUNK_BYTES = 1 << 18;

export async function* blobChunks(blob: Blob): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < blob.size; start += CHUNK_BYTES)
    yield new Uint8Array(await blob.slice(start, start + CHUNK_BYTES).arrayBuffer());
}
