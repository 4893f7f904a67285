/** Renames classes on the device: two kinds of printed loop, and between them one kernel by hand. */
import {
  choose,
  data,
  equal,
  GLOBAL,
  RESPONDENTS,
  SIDES,
  type Expression,
  type Node,
} from '../../../model/expression.js';
import type { Assignment, Relabelling } from '../../../model/sweep/program.js';
import { scoresOf } from '../../program/relabel.js';
import type { Layout } from './layout.js';
import { writtenKernel } from './shader.js';
import { unitPasses, type Fold, type UnitPass } from './unit-loops.js';

export function relabelPasses(layout: Layout, relabelling: Relabelling): UnitPass[] {
  const { membership, isDue, fields, lots } = relabelling;
  const { units } = layout.program;
  const respondents = units[RESPONDENTS];
  const byClass = (): Node[] => fields.map(() => layout.spare(GLOBAL, 1));
  const [overlaps, firstMembers, names] = [fields.map(byClass), byClass(), byClass()];

  const allScores = scoresOf(relabelling);
  const scores = fields.map((_, name) =>
    data(RESPONDENTS, allScores.subarray(name * respondents, (name + 1) * respondents)),
  );
  const index = data(RESPONDENTS, [...new Array<unknown>(respondents).keys()]);
  const countOverlaps = (own: number): UnitPass[] => {
    const isMember = equal(membership, own);
    const folds = scores.map((score, name): Fold => [
      overlaps[own][name],
      choose(isMember, score, 0),
      'total',
    ]);
    folds.push([firstMembers[own], choose(isMember, index, respondents), 'least']);
    return layout.scope(() => unitPasses(layout, { units: respondents, folds }));
  };

  // Fields that were placed together have consecutive rows.
  const rows = {
    IS_DUE: layout.rowOf(isDue),
    OVERLAPS: layout.rowOf(overlaps[0][0]),
    FIRST_MEMBERS: layout.rowOf(firstMembers[0]),
    LOTS: layout.rowOf(lots[0]),
    NAMES: layout.rowOf(names[0]),
  };
  const assignNames = writtenKernel('assign-names', rows, `const CLASSES = ${fields.length}u;`);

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
    { ...assignNames, tasks: 1, units: 1 },
    ...[GLOBAL, ...SIDES].flatMap((axis) => {
      const stores = renamed.filter(([target]) => target.over === axis);
      return stores.length > 0 ? unitPasses(layout, { units: units[axis], stores }) : [];
    }),
  ];
}
