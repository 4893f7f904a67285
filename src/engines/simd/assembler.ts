/** Just enough of WebAssembly's binary format to write functions on vectors. */

/** Bytes, one to a character, since strings join cheaply. Code for a value leaves it on the stack. */
export type Code = string;

const bytes = (...values: number[]): Code => String.fromCharCode(...values);

function unsigned(value: number): Code {
  return value < 128
    ? bytes(value)
    : bytes((value % 128) + 128) + unsigned(Math.floor(value / 128));
}

function signed(value: number): Code {
  return value >= -64 && value < 64
    ? bytes(value & 127)
    : bytes((value & 127) + 128) + signed(value >> 7);
}

type Instruction = (first: Code, second?: Code, third?: Code) => Code;

function instruction(opcode: Code): Instruction {
  return (first, second = '', third = '') => first + second + third + opcode;
}

const plain = (opcode: number): Instruction => instruction(bytes(opcode));
const vector = (opcode: number): Instruction => instruction(bytes(0xfd) + unsigned(opcode));

/** A memory instruction's alignment, which is only a hint, and its constant offset. */
const place = (offset: number): Code => bytes(0) + unsigned(offset);

const loading =
  (load: Instruction) =>
  (address: Code, offset: number): Code =>
    load(address) + place(offset);
const shifting =
  (shift: Instruction) =>
  (value: Code, bits: number): Code =>
    shift(value, i32.constant(bits));

export const i32 = {
  constant: (value: number): Code => bytes(0x41) + signed(value | 0),
  load: loading(plain(0x28)),
  less: plain(0x49),
  isZero: plain(0x45),
  add: plain(0x6a),
  multiply: plain(0x6c),
  and: plain(0x71),
  shiftRight: plain(0x76),
  /** Of two values and then a condition. */
  select: plain(0x1b),
};

export const v128 = {
  load: loading(vector(0x00)),
  /** One float32 in every lane. */
  loadSplat: loading(vector(0x09)),
  store: (address: Code, offset: number, value: Code): Code =>
    vector(0x0b)(address, value) + place(offset),
  storeFirstWord: (address: Code, value: Code): Code =>
    vector(0x5a)(address, value) + place(0) + bytes(0),
  /** Sixteen of the two vectors' 32 bytes. */
  shuffle: (first: Code, second: Code, picks: readonly number[]): Code =>
    vector(0x0d)(first, second) + bytes(...picks),
  and: vector(0x4e),
  or: vector(0x50),
  not: vector(0x4d),
  xor: vector(0x51),
  /** Of two values and then a mask. */
  select: vector(0x52),
};

export const i32x4 = {
  first: (value: Code): Code => vector(0x1b)(value) + bytes(0),
  lessUnsigned: vector(0x3a),
  allTrue: vector(0xa3),
  shiftLeft: shifting(vector(0xab)),
  shiftRightSigned: shifting(vector(0xac)),
  shiftRight: shifting(vector(0xad)),
  add: vector(0xae),
  subtract: vector(0xb1),
  maxUnsigned: vector(0xb9),
  truncate: vector(0xf8),
  toFloats: vector(0xfa),
};

export const f32x4 = {
  equal: vector(0x41),
  notEqual: vector(0x42),
  less: vector(0x43),
  abs: vector(0xe0),
  sqrt: vector(0xe3),
  add: vector(0xe4),
  subtract: vector(0xe5),
  multiply: vector(0xe6),
  divide: vector(0xe7),
  // The "pseudo" forms are one instruction each. They give their first operand if either is NaN.
  min: vector(0xea),
  max: vector(0xeb),
};

export const f64x2 = {
  /** Of the first two lanes. */
  fromFloats: vector(0x5f),
  toFloats: vector(0x5e),
  add: vector(0xf0),
  /** One float64 in both lanes. */
  loadSplat: loading(vector(0x0a)),
  equal: vector(0x47),
  less: vector(0x49),
  abs: vector(0xec),
  sqrt: vector(0xef),
  subtract: vector(0xf1),
  multiply: vector(0xf2),
  divide: vector(0xf3),
  min: vector(0xf6),
  max: vector(0xf7),
};

export const i64x2 = {
  shiftLeft: shifting(vector(0xcb)),
  shiftRight: shifting(vector(0xcd)),
  add: vector(0xce),
  subtract: vector(0xd1),
};

const [LOOP, IF, REPEAT_IF, END] = [
  bytes(0x03, 0x40),
  bytes(0x04, 0x40),
  bytes(0x0d, 0),
  bytes(0x0b),
];

/** Runs the body, and again while `goesOn`. */
export function doWhile(body: Code, goesOn: Code): Code {
  return LOOP + body + goesOn + REPEAT_IF + END;
}

export function when(condition: Code, body: Code): Code {
  return condition + IF + body + END;
}

/** Calls the module's function of this index. */
export function call(index: Code, first: Code, second: Code): Code {
  return first + second + index + bytes(0x11, 0, 0);
}

/** It starts at 0. */
export interface Local {
  readonly get: Code;
  set(value: Code): Code;
}

const TYPES = { i32: 0x7f, v128: 0x7b };

/** Every function takes this many integers. */
const PARAMETERS = 2;

/** One function, as it is being written. */
export class Assembly {
  readonly parameters = Array.from({ length: PARAMETERS }, (_, index) => localAt(index));
  private readonly locals: Code[] = [];
  private opening = '';
  private code = '';

  local(type: keyof typeof TYPES = 'v128'): Local {
    return localAt(PARAMETERS + this.locals.push(bytes(1, TYPES[type])) - 1);
  }

  emit(...code: Code[]): void {
    for (const part of code) this.code += part;
  }

  /** Works a vector out here, so that it can be used many times. */
  hold(value: Code): Code {
    const local = this.local();
    this.emit(local.set(value));
    return local.get;
  }

  /** Works a vector out as the function begins. */
  holdThroughout(value: Code): Code {
    const local = this.local();
    this.opening += local.set(value);
    return local.get;
  }

  /** What `build` emits, to be put inside a loop or a branch. */
  nested(build: () => void): Code {
    const outer = this.code;
    this.code = '';
    build();
    const inner = this.code;
    this.code = outer;
    return inner;
  }

  body(): Code {
    return sized(list(this.locals) + this.opening + this.code + END);
  }
}

function localAt(index: number): Local {
  const name = unsigned(index);
  return { get: bytes(0x20) + name, set: (value) => value + bytes(0x21) + name };
}

const sized = (code: Code): Code => unsigned(code.length) + code;
const list = (entries: readonly Code[]): Code => unsigned(entries.length) + entries.join('');

/** A module that imports `host.memory`, and exports each function under its index. */
export function assemble(functions: readonly Assembly[]): Uint8Array<ArrayBuffer> {
  const section = (id: number, entries: readonly Code[]): Code => bytes(id) + sized(list(entries));
  const parameters = new Array<Code>(PARAMETERS).fill(bytes(TYPES.i32));
  const code = [
    `\0asm${bytes(1, 0, 0, 0)}`,
    section(1, [bytes(0x60) + list(parameters) + list([])]),
    section(2, [sized('host') + sized('memory') + bytes(0x02, 0, 0)]),
    section(
      3,
      functions.map(() => bytes(0)),
    ),
    // A table of them all, for `call`.
    section(4, [bytes(0x70, 0) + unsigned(functions.length)]),
    section(
      7,
      functions.map((_, index) => sized(String(index)) + bytes(0) + unsigned(index)),
    ),
    section(9, [bytes(0) + i32.constant(0) + END + list([...functions.keys()].map(unsigned))]),
    section(
      10,
      functions.map((each) => each.body()),
    ),
  ].join('');
  const binary = new Uint8Array(code.length);
  for (let at = 0; at < binary.length; at++) binary[at] = code.charCodeAt(at);
  return binary;
}
