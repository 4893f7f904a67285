/** Prints the loops over responses, in which a fit spends its time. */
import type { Lines } from '../../../data/responses.js';
import { is, otherSide, partsOf, sum, type Node } from '../../../model/expression.js';
import { leavesOf } from '../../../model/likelihood.js';
import { linesOf, type ResponseLoop } from '../../../model/sweep/program.js';
import type { Layout } from './layout.js';
import { RECORD, recordWords, segmentsOf } from './segments.js';
import { Shader, type Kernel } from './shader.js';

export interface ResponsePass extends Kernel {
  readonly lines: Lines;
}

/** A line's result is the sum of its segments' results, and that sum is such a loop again. */
export function responsePasses(layout: Layout, loop: ResponseLoop, lines: Lines): ResponsePass[] {
  const { side, stores } = loop;
  const segments = segmentsOf(lines);
  if (segments.others.length === lines.count) return [printLoop(layout, loop, lines)];
  const parts = stores.map(() => layout.spare(otherSide(side), segments.others.length));
  const bySegment = stores.map(([, value], at) => [parts[at], value] as const);
  const byLine = stores.map(([target], at) => [target, sum(side, [parts[at]]) as Node] as const);
  return [
    printLoop(layout, { ...loop, stores: bySegment }, lines),
    ...responsePasses(layout, { ...loop, stores: byLine }, segments),
  ];
}

function printLoop(layout: Layout, loop: ResponseLoop, lines: Lines): ResponsePass {
  const { side, stores } = loop;
  const out = new Shader();
  const recorded = (word: number): string =>
    out.hold(`table[task * ${recordWords(lines)} + ${word}]`);
  const [segment, unit] = [RECORD.segment, RECORD.line].map(recorded);
  const load = (leaf: Node): string =>
    `load(${out.word(layout.rowOf(leaf))} + ${leaf.over === side ? unit : 'other'})`;
  const running = new Map(
    linesOf(loop).map((line) => [line, out.hold(is(line, 'product') ? 'ONE' : '0f', 'var')]),
  );

  for (let kind = 0; kind < lines.labels; kind++) {
    const active = [...running].filter(
      ([line]) => line.operands[kind] !== (is(line, 'product') ? 1 : 0),
    );
    if (active.length === 0) continue;
    const [first, end] = [kind, kind + 1].map((bound) => recorded(RECORD.bounds + bound));
    out.block(`if ${first} < ${end}`, () => {
      for (const leaf of leavesOf(active.map(([line]) => line.operands[kind])))
        if (leaf.over === side) out.value(leaf, load);
      out.block(`for (var at = ${first}; at < ${end}; at++)`, () => {
        out.emit('let other = table[at];');
        for (const [line, name] of active) {
          const term = out.value(line.operands[kind], load);
          out.emit(
            is(line, 'product') ? `${name} = times(${name}, ${term});` : `${name} += ${term};`,
          );
        }
      });
    });
  }

  const nameOf = (line: Node): string => running.get(line) as string;
  const joined = (products: readonly Node[]): string =>
    products.reduce((all, line) => out.hold(`join(${all}, ${nameOf(line)})`), 'ONE');
  for (const [target, value] of stores) {
    const result = is(value, 'sum')
      ? nameOf(value)
      : `logQuotient(${partsOf(value).map(joined).join()})`;
    out.emit(`store(${out.word(layout.rowOf(target))} + ${segment}, ${result});`);
  }
  return { ...out.finish(), lines };
}
