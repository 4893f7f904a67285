/**
 * Prints the loops over responses as gpu.js kernels: one thread for each chain (`thread.x`) and segment
 * of a row or column (`thread.y`). docs/internals/gpujs.md explains the idioms. Only numbers reach the source.
 */
import { nodesOf } from '../../model/algebra.js';
import { is, partsOf, RESPONSES, type Expression, type Node } from '../../model/expression.js';
import { leavesOf } from '../../model/likelihood.js';
import { actionsOf, linesOf, type Program, type ResponseLoop } from '../../model/sweep/program.js';
import { evaluateSource, FORMULAS } from '../float64-loop.js';
import { STEP_BITS, type PassPlan } from './runtime/passes.js';

/** A kernel returns no more numbers than this. */
const MOST_OUTPUTS = 4;

type Stores = ResponseLoop['stores'];

/** Some of a loop's results, from one call. Its two tables are `[unit][field][chain]`. */
export interface KernelCall {
  readonly pass: PassPlan;
  readonly own: readonly Node[];
  readonly other: readonly Node[];
  readonly targets: readonly Node[];
  /** Of its products. */
  readonly factors: readonly Expression[];
}

/** A program's kernels. Calls with the same source share one. */
export class Kernels {
  readonly passes: PassPlan[] = [];
  readonly calls = new Map<ResponseLoop, KernelCall[]>();
  private readonly sources = new Map<PassPlan, string>();

  constructor(private readonly program: Program) {
    for (const action of actionsOf(program))
      if (action.kind === 'responses')
        this.calls.set(
          action,
          cut(action).map((stores) => this.callOf({ ...action, stores })),
        );
  }

  /** How many numbers it has for each chain. */
  get largestTable(): number {
    const tables = [...this.calls.values()].flat().flatMap(({ own, other }) => [own, other]);
    const sizes = tables.map(
      (fields) => fields.length * this.program.units[fields.at(0)?.over ?? 0],
    );
    return Math.max(1, ...sizes);
  }

  private callOf({ side, lines: responses, stores }: ResponseLoop): KernelCall {
    const lines = linesOf({ stores });
    const leaves = leavesOf(lines.flatMap(({ operands }) => operands));
    const [own, other] = [true, false].map((isOwn) =>
      leaves.filter(({ over }) => (over === side) === isOwn),
    );
    const source = printKernel(stores, own, other);

    let pass = this.passes.find(
      (each) => each.lines === responses && this.sources.get(each) === source,
    );
    if (pass === undefined) {
      const body = evaluateSource(`return ${source}`) as PassPlan['body'];
      pass = {
        name: String(this.passes.length),
        body,
        outputs: stores.length,
        lines: responses,
      };
      this.sources.set(pass, source);
      this.passes.push(pass);
    }
    const factors = new Set(lines.flatMap((line) => (is(line, 'product') ? line.operands : [])));
    return { pass, own, other, targets: stores.map(([target]) => target), factors: [...factors] };
  }
}

/** Results that share a product stay together. */
function cut({ stores }: ResponseLoop): Stores[] {
  const groups: Stores[number][][] = [];
  for (const store of stores) {
    const shares = (group: Stores): boolean =>
      linesOf({ stores: group }).some((line) => linesOf({ stores: [store] }).includes(line));
    const group = groups.find((each) => each.length < MOST_OUTPUTS && shares(each));
    if (group) group.push(store);
    else groups.push([store]);
  }
  const calls: typeof groups = [];
  for (const group of groups) {
    const last = calls.at(-1);
    if (last && last.length + group.length <= MOST_OUTPUTS) last.push(...group);
    else calls.push(group);
  }
  return calls;
}

function printKernel(stores: Stores, own: readonly Node[], other: readonly Node[]): string {
  const lines = linesOf({ stores });
  const starts = lines.map((line, index) =>
    is(line, 'product')
      ? `let line${index} = 1; let exponent${index} = 0;`
      : `let line${index} = 0;`,
  );
  const results = stores.map(([, value], index) =>
    is(value, 'sum')
      ? `const result${index} = line${lines.indexOf(value)};`
      : printLogQuotient(`result${index}`, value, lines),
  );
  const names = stores.map((_, index) => `result${index}`);
  return `function likelihood(own, other, run) {
    const chain = this.thread.x;
    let entry = this.output.x; // The only start that leaves a local an integer.
    entry = this.constants.segments[this.thread.y][0];
    ${own.map((_, field) => `const own${field} = own[(entry * ${own.length} + ${field}) * this.output.x + chain];`).join('\n')}
    ${starts.join('\n')}
    ${lines[0].operands.map((_, kind) => printKind(lines, kind, own, other)).join('\n')}
    let ratio = 1; let lower = 1; let sign = 1; let exponent = 0; let rest = 0;
    ${results.join('\n')}
    return ${names.length > 1 ? `[${names.join(', ')}]` : names[0]};
  }`;
}

/**
 * `Math.log` would run lane by lane, and take longer than a short line. So a search takes the powers of
 * two out of a ratio, and a series does the rest. A ratio of two mantissas fits a float32, but no more.
 */
function printLogQuotient(name: string, quotient: Node, lines: readonly Node[]): string {
  const [above, below] = partsOf(quotient).map((part) => part.map((line) => lines.indexOf(line)));
  const exponents = [
    ...above.map((index) => ` + exponent${index}`),
    ...below.map((index) => ` - exponent${index}`),
  ];
  const search = [64, 32, 16, 8, 4, 2, 1].map(
    (bits) => `lower = ratio * ${2 ** -bits};
      exponent += lower > ${Math.SQRT1_2} ? sign * ${bits} : 0;
      ratio = lower > ${Math.SQRT1_2} ? lower : ratio;`,
  );
  const pairs = Array.from({ length: Math.max(above.length, below.length) }, (_, pair) => {
    const [top, bottom] = [above.at(pair), below.at(pair)].map((index) =>
      index === undefined ? '1' : `line${index}`,
    );
    return `sign = ${top} < ${bottom} ? -1 : 1;
      ratio = Math.max(${top}, ${bottom}) / Math.min(${top}, ${bottom});
      ${search.join('\n')}
      ratio = (ratio - 1) / (ratio + 1);
      lower = ratio * ratio;
      rest += sign * ratio * (2 + lower * (${2 / 3} + lower * (${2 / 5} + lower * (${2 / 7} + lower * ${2 / 9}))));`;
  });
  return `exponent = (0${exponents.join('')}) * ${STEP_BITS}; rest = 0;
    ${pairs.join('\n')}
    const ${name} = exponent * ${Math.LN2} + rest;`;
}

/** No factor is under 1, and `run` of them multiply to less than 1 / `shrink`. */
function printKind(
  lines: readonly Node[],
  kind: number,
  own: readonly Node[],
  other: readonly Node[],
): string {
  const active = lines.filter((line) => line.operands[kind] !== (is(line, 'product') ? 1 : 0));
  if (active.length === 0) return '';
  const nodes = nodesOf(active.map((line) => line.operands[kind])).filter(
    (node) => !own.includes(node),
  );
  const nameOf = (value: Expression): string => {
    if (typeof value === 'number') return `(${value})`;
    return own.includes(value)
      ? `own${own.indexOf(value)}`
      : `value${kind}n${nodes.indexOf(value)}`;
  };
  const definitions = nodes.map((node) => {
    const value =
      node.over === RESPONSES
        ? (FORMULAS[node.operation]?.(...node.operands.map(nameOf)) ??
          'this.constants.numbers[entry]')
        : `other[at${kind} + this.output.x * ${other.indexOf(node)}]`;
    return `const ${nameOf(node)} = ${value};`;
  });
  const updates = active.map(
    (line) =>
      `line${lines.indexOf(line)} ${is(line, 'product') ? '*' : '+'}= ${nameOf(line.operands[kind])};`,
  );
  const rescalings = active
    .filter((line) => is(line, 'product'))
    .map((line) => lines.indexOf(line))
    .map(
      (index) => `exponent${index} += line${index} > 1 ? 1 : 0;
        line${index} *= line${index} > 1 ? this.constants.shrink : 1;`,
    );
  return `
    entry = this.constants.segments[this.thread.y][${kind + 1}];
    const end${kind} = this.constants.segments[this.thread.y][${kind + 2}];
    while (entry < end${kind}) {
      const pause${kind} = Math.min(end${kind}, entry + run);
      while (entry < pause${kind}) {
        const at${kind} = this.constants.others[entry] * this.output.x * ${other.length} + chain;
        ${[...definitions, ...updates].join('\n')}
        entry++;
      }
      ${rescalings.join('\n')}
    }`;
}
