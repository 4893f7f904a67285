/** A typed wrapper round sav-reader. */
import { SavReader } from './sav-reader.js';

export type SpssValue = string | number | null;

export interface SpssVariable {
  readonly name: string;
  readonly label: string;
  readonly valueLabels: ReadonlyMap<SpssValue, string>;
  isMissing(value: SpssValue): boolean;
}

export interface SpssFile {
  readonly variables: readonly SpssVariable[];
  readonly cases: AsyncIterable<SpssValue[]>;
}

type Missing = null | number | number[] | { min: number; max: number; value?: number };

interface ByteSource {
  peek(length: number): Promise<Uint8Array>;
  read(length: number): Promise<Uint8Array>;
  getPosition(): number;
  isAtEnd(): boolean;
}

interface SavFile {
  readonly reader: {
    reader: ByteSource;
    readonly commandBuffer: Uint8Array | null;
    readonly commandPointer: number;
    peek(length: number): Promise<Uint8Array>;
    peekByte(): Promise<number | undefined>;
    readBytes(length: number): Promise<Uint8Array>;
    readString(length: number, trimEnd?: boolean): Promise<string>;
  };
  readonly meta: {
    readonly header: { readonly encoding?: string; readonly n_cases: number };
    readonly sysvars: readonly { name: string; label: string | null; missing: Missing }[];
    getValueLabels(name: string): { val: SpssValue; label: string }[] | null;
  };
  open(): Promise<void>;
  readNextRow(includeNulls: true): Promise<Record<string, SpssValue> | null>;
}

const END_OF_FILE = 252;
const SYSTEM_MISSING = -Number.MAX_VALUE;
/** Unicode's private characters from here on stand for the bytes beyond ASCII. */
const RAW_BYTES = 0xf700;

export async function openSpss(bytes: Uint8Array): Promise<SpssFile> {
  // The library asks for a stream of Node.js's, which it then need not use.
  const file = new (SavReader as new (stream: object) => SavFile)({ on: () => undefined });
  file.reader.reader = sourceOf(bytes);
  // The library would decode eight bytes at a time as UTF-8, whatever the file declares.
  file.reader.readString = async (length, trimEnd) => {
    const raw = length > 0 ? await file.reader.readBytes(length) : [];
    const text = Array.from(raw, (byte) =>
      String.fromCharCode(byte < 128 ? byte : RAW_BYTES + byte),
    );
    return trimEnd ? text.join('').trimEnd() : text.join('');
  };
  // It would also take the padding after a case, as R and Python write it, for the end of the file.
  file.reader.peekByte = async () => {
    const { commandBuffer, commandPointer } = file.reader;
    const pending =
      commandPointer > 0 ? commandBuffer?.subarray(commandPointer).find(Boolean) : undefined;
    return pending === END_OF_FILE ? undefined : (pending ?? (await file.reader.peek(1)).at(0));
  };
  await file.open();

  const { meta } = file;
  const decoder = new TextDecoder(meta.header.encoding ?? 'utf-8');
  const decode = (raw: string): string =>
    decoder.decode(
      Uint8Array.from(raw, (character) => character.charCodeAt(0)),
      { stream: true },
    ) + decoder.decode();
  const valueOf = (raw: SpssValue): SpssValue =>
    typeof raw === 'string' ? decode(raw) : raw === SYSTEM_MISSING ? null : raw;

  async function* cases(): AsyncGenerator<SpssValue[]> {
    let count = 0;
    for (let row; count !== meta.header.n_cases && (row = await file.readNextRow(true)); count++)
      yield meta.sysvars.map(({ name }) => valueOf(row[name]));
    if (count < meta.header.n_cases) throw new Error('it ends early');
  }
  const variables = meta.sysvars.map(({ name, label, missing }) => ({
    name: decode(name),
    label: decode(label ?? ''),
    valueLabels: new Map(
      meta.getValueLabels(name)?.map((entry) => [valueOf(entry.val), decode(entry.label)]),
    ),
    isMissing: (value: SpssValue) => isDeclared(missing, value, decoder),
  }));
  return { variables, cases: cases() };
}

function sourceOf(bytes: Uint8Array): ByteSource {
  let position = 0;
  const from = (start: number, length: number): Promise<Uint8Array> =>
    Promise.resolve(bytes.subarray(start, start + length));
  return {
    peek: (length) => from(position, length),
    read: (length) => from((position += length) - length, length),
    getPosition: () => position,
    isAtEnd: () => position >= bytes.length,
  };
}

function isDeclared(missing: Missing, value: SpssValue, decoder: TextDecoder): boolean {
  if (missing === null || value === null) return false;
  if (typeof missing === 'object' && 'min' in missing)
    return (
      value === missing.value || (Number(value) >= missing.min && Number(value) <= missing.max)
    );
  // A text's codes are read as the numbers that their eight bytes would be.
  const asText = (code: number): string => decoder.decode(Float64Array.of(code)).trimEnd();
  return [missing]
    .flat()
    .some((code) => value === (typeof value === 'string' ? asText(code) : code));
}
