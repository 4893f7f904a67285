/** Plain data on disk: a JSON file, whose typed arrays lie in binary files. All is checksummed. */
import { fileSize, joinPath, readInto, sha256 } from '../platform/disk.js';
import { isObject } from '../platform/option-rules.js';
import { writeOutputs, type Output } from '../platform/output.js';
import { sharedArray } from '../platform/shared-memory.js';
import { damaged, isExtent, MANIFEST, STATE_FOLDER, type Extent } from './manifest.js';

const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

type ArrayType = keyof typeof ARRAY_TYPES;

/** What stands for a typed array in the JSON. */
interface ArrayReference extends Extent {
  readonly $array: ArrayType;
}

/** One of those in a document's text, where no text of a user's can have its bare quotes. */
const REFERENCE = /\{"\$array":"\w+","file":"([^"]+)"/g;

/** A document, and every file that it needs. */
export interface Filed {
  readonly extent: Extent;
  readonly files: ReadonlySet<string>;
}

type FileKind = 'setup' | 'draws' | 'checkpoint';

/** The documents of one run's state folder. A file is written once, under a new name. */
export class Documents {
  /** Where the arrays that never change lie, so that each is written only once. */
  private readonly lasting = new WeakMap<ArrayBufferView, ArrayReference>();
  private readonly lastRead = new WeakMap<ArrayBufferView, ArrayReference>();

  constructor(private readonly run: string) {}

  /** Later documents point at these arrays, which must never change, and do not copy them. */
  async keep(arrays: readonly ArrayBufferView[]): Promise<void> {
    const file = new BinaryFile(newName('draws', 'bin'));
    const references = arrays.map(
      (array) => this.lasting.get(array) ?? this.lastRead.get(array) ?? file.add(array),
    );
    await writeOutputs(this.outputsOf(file));
    arrays.forEach((array, index) => this.lasting.set(array, references[index]));
  }

  async write(kind: FileKind, document: object): Promise<Filed> {
    const name = newName(kind, 'json');
    const binary = new BinaryFile(name.replace(/json$/, 'bin'));
    const text = JSON.stringify(document, (_, value: unknown) => {
      if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
      // An id such as "$array" must not be taken for one of our own marks.
      if (!ArrayBuffer.isView(value))
        return isObject(value) && Object.keys(value).some((key) => key.startsWith('$'))
          ? { $entries: Object.entries(value) }
          : value;
      return this.lasting.get(value) ?? binary.add(value);
    });
    return this.file(name, text, binary);
  }

  /** A copy of a checkpoint, with a change to its JSON. The arrays that remain are not written again. */
  async revise({ extent }: Filed, change: (document: unknown) => object): Promise<Filed> {
    const text = JSON.stringify(change(await this.readJson(extent)));
    return this.file(newName('checkpoint', 'json'), text);
  }

  /** Arrays come back in shared memory. */
  async read(extent: Extent, signal?: AbortSignal): Promise<Filed & { document: unknown }> {
    const files = new Set([extent.file]);
    const revive = async (value: unknown): Promise<unknown> => {
      if (typeof value !== 'object' || value === null) return value;
      if ('$number' in value) return Number(value.$number);
      if ('$entries' in value)
        return Object.fromEntries((await revive(value.$entries)) as [string, unknown][]);
      if ('$array' in value) {
        signal?.throwIfAborted();
        const reference = value as ArrayReference;
        files.add(reference.file);
        return this.readArray(reference);
      }
      const members = value as Record<string, unknown>;
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
        if (typeof members[key] === 'object') members[key] = await revive(members[key]);
      return value;
    };
    return { extent, files, document: await revive(await this.readJson(extent)) };
  }

  private async file(name: string, text: string, ...binary: BinaryFile[]): Promise<Filed> {
    const bytes = new TextEncoder().encode(text);
    await writeOutputs(this.outputsOf(...binary, { name, pieces: [bytes] }));
    return {
      extent: { file: name, offset: 0, bytes: bytes.length, sha256: sha256(bytes) },
      files: new Set([name, ...Array.from(text.matchAll(REFERENCE), ([, file]) => file)]),
    };
  }

  private async readJson(extent: Extent): Promise<unknown> {
    const bytes = await this.readExtent(extent, (length) => new Uint8Array(length));
    return JSON.parse(new TextDecoder().decode(bytes));
  }

  private async readArray(reference: ArrayReference): Promise<ArrayBufferView> {
    if (!isExtent(reference) || !Object.hasOwn(ARRAY_TYPES, reference.$array))
      throw damaged(this.run, 'it names an array that cannot be');
    const { buffer } = await this.readExtent(reference, (length) =>
      sharedArray(Uint8Array, length),
    );
    const array = new ARRAY_TYPES[reference.$array](buffer as ArrayBuffer);
    this.lastRead.set(array, reference);
    return array;
  }

  private async readExtent(
    { file, offset, bytes, sha256: checksum }: Extent,
    allocate: (length: number) => Uint8Array,
  ): Promise<Uint8Array> {
    const fault = (what: string): Error => damaged(this.run, `${STATE_FOLDER}/${file} ${what}`);
    const size = await fileSize(this.pathOf(file));
    if (size === null) throw fault('is missing');
    if (size < offset + bytes) throw fault('is cut short');
    const content = allocate(bytes);
    await readInto(content, this.pathOf(file), offset);
    if (sha256(content) !== checksum) throw fault('does not match its checksum');
    return content;
  }

  private outputsOf(...files: { name: string; pieces: Uint8Array[] }[]): Output[] {
    // They hold the responses, so they are as private as the user has made the run.
    const like = joinPath(this.run, MANIFEST);
    return files
      .filter(({ pieces }) => pieces.length > 0)
      .map(({ name, pieces }) => ({ path: this.pathOf(name), like, pieces }));
  }

  private pathOf(file: string): string {
    return joinPath(this.run, STATE_FOLDER, file);
  }
}

/** Arrays end to end, in the machine's byte order, which WebAssembly needs to be little-endian. */
class BinaryFile {
  readonly pieces: Uint8Array[] = [];
  private length = 0;

  constructor(readonly name: string) {}

  add(array: ArrayBufferView): ArrayReference {
    const types = Object.keys(ARRAY_TYPES) as ArrayType[];
    const type = types.find((each) => array instanceof ARRAY_TYPES[each]);
    if (type === undefined) throw new Error(`A ${array.constructor.name} cannot be saved.`);
    const piece = bytesOf(array);
    const offset = this.length;
    this.pieces.push(piece);
    this.length += piece.length;
    return { $array: type, file: this.name, offset, bytes: piece.length, sha256: sha256(piece) };
  }
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function newName(kind: FileKind, extension: string): string {
  // A page that came by plain HTTP has no `randomUUID`.
  const [bits] = crypto.getRandomValues(new Uint32Array(1));
  return `${kind}-${bits.toString(16).padStart(8, '0')}.${extension}`;
}
