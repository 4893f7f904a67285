/** Prints a kernel from its parts. One kernel serves every sweep, and skips the parts that are not due. */
import type { Condition } from '../../model/sweep/program.js';
import { linesScanned, type Fused } from './fusion.js';
import type { Layout } from './layout.js';
import { RECORD, recordWords } from './segments.js';
import { Shader } from './shader.js';

const CONDITION_BITS: Record<Condition, number> = {
  walking: 1,
  jumping: 2,
  tuning: 4,
  released: 8,
  averaging: 16,
  recording: 32,
};

export function bitsOf(conditions: readonly Condition[]): number {
  return conditions.reduce((bits, condition) => bits | CONDITION_BITS[condition], 0);
}

export function printKernel(layout: Layout, kernel: Fused): Shader {
  const out = new Shader(layout, kernel.range);
  const lines = linesScanned(kernel).at(0);
  if (lines) {
    out.emit(`let record = place * ${recordWords(lines)};`);
    out.emit(`let task = pageWord(record + ${RECORD.segment});`);
    out.emit(`let line = pageWord(record + ${RECORD.line});`);
  } else out.emit('let task = place;');
  out.emit(`let key = keyAt(${out.word(layout.key.first)});`);

  for (const member of kernel.members) {
    const print = (): void => {
      member.print(out, member.serial);
    };
    if (member.conditions.length === 0) out.apart(print);
    else out.block(`if holds(${bitsOf(member.conditions)})`, print);
  }
  return out;
}
