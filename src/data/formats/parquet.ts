/** Parquet files. */
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { RecordWriter } from './records.js';
import { MOST_CELLS, type Sheet, tooLarge } from './sheet.js';

export async function readParquet(
  { buffer: file }: Uint8Array<ArrayBuffer>,
  sheet: Sheet,
  signal?: AbortSignal,
): Promise<void> {
  const metadata = parquetMetadata(file);
  if (Number(metadata.num_rows) * (metadata.schema.length - 1) > MOST_CELLS)
    throw tooLarge(sheet.file.name, MOST_CELLS, 'cell');
  // pandas writes its index last, and says so in its own notes.
  const notes = metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '';
  const index = /"index_columns": \["([^"]*)"\]/.exec(notes)?.[1];
  const writer = new RecordWriter(sheet, index);
  let rowStart = 0;
  for (const { num_rows: rows } of metadata.row_groups) {
    signal?.throwIfAborted();
    const rowEnd = rowStart + Number(rows);
    for (const record of await parquetReadObjects({
      file,
      metadata,
      compressors,
      rowStart,
      rowEnd,
    }))
      writer.add(record);
    rowStart = rowEnd;
  }
  writer.finish();
}
