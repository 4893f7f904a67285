/** Renames classes on the device: two kinds of printed loop, and between them one function by hand. */
import {
  choose,
  data,
  equal,
  GLOBAL,
  RESPONDENTS,
  SIDES,
  type Expression,
  type Node,
} from '../../model/expression.js';
import type { Assignment, Relabelling } from '../../model/sweep/program.js';
import { readTextAsset } from '../../platform/assets.js';
import { scoresOf } from '../program/relabel.js';
import type { Ranges } from './ranges.js';
import type { Part } from './shader.js';
import { unitParts, type Fold } from './unit-loops.js';

export function relabelParts(ranges: Ranges, relabelling: Relabelling): Part[] {
  const { membership, isDue, fields, lots } = relabelling;
  const { axes } = ranges;
  const respondents = axes[RESPONDENTS].count;
  const byClass = (): Node[] => fields.map(() => ranges.spare(GLOBAL));
  const [overlaps, firstMembers, names] = [fields.map(byClass), byClass(), byClass()];

  const allScores = scoresOf(relabelling);
  const scores = fields.map((_, name) =>
    data(RESPONDENTS, allScores.subarray(name * respondents, (name + 1) * respondents)),
  );
  const index = data(RESPONDENTS, [...new Array<unknown>(respondents).keys()]);
  const countOverlaps = (own: number): Part[] => {
    const isMember = equal(membership, own);
    const folds = scores.map((score, name): Fold => [
      overlaps[own][name],
      choose(isMember, score, 0),
      'total',
    ]);
    folds.push([firstMembers[own], choose(isMember, index, respondents), 'least']);
    return unitParts(ranges, { range: axes[RESPONDENTS], folds });
  };

  const assignNames: Part = {
    range: axes[GLOBAL],
    reads: [isDue, ...overlaps.flat(), ...firstMembers, ...lots],
    writes: names,
    print(out) {
      out.declarations.add(`const CLASSES = ${fields.length}u;`);
      out.declarations.add(readTextAsset('kernels/wgsl/assign-names.wgsl'));
      const array = (values: readonly Node[]): string =>
        `array(${values.map((value) => out.read(value, 'task')).join()})`;
      const assigned = out.hold(`ByClass(${[...names.keys()].join()})`, 'var');
      out.block(`if ${out.read(isDue, 'task')} != 0`, () => {
        const given = [`array(${overlaps.map(array).join()})`, array(firstMembers), array(lots)];
        out.emit(`${assigned} = assignNames(${given.join()});`);
      });
      names.forEach((name, own) => {
        out.write(name, 'task', out.hold(`${assigned}[${own}]`));
      });
    },
  };

  const ofClass = (isIt: (own: number) => Expression, options: readonly Node[]): Expression =>
    options.reduce<Expression>((rest, option, own) => choose(isIt(own), option, rest), 0);
  const renamed = fields.flatMap((targets, name) =>
    targets.map((target, place): Assignment => {
      const options = fields.map((own) => own[place]);
      return [target, ofClass((own) => equal(names[own], name), options)];
    }),
  );
  renamed.push([membership, ofClass((own) => equal(membership, own), names)]);

  return [
    ...fields.flatMap((_, own) => countOverlaps(own)),
    assignNames,
    ...[GLOBAL, ...SIDES].flatMap((axis) => {
      const stores = renamed.filter(([target]) => target.over === axis);
      return unitParts(ranges, { range: axes[axis], stores });
    }),
  ];
}
