/** The state as kernels read it. kernels/gpujs/gcm/cells.ts has the notation. */
import { NO, YES } from '../../../data/responses.js';
import type { PortableModel } from '../../threaded-chains.js';
import type { Coordinates, Group } from '../host/group.js';
import { createTable } from '../host/table.js';
import type { TableExtent } from '../runtime/limits.js';
import type { Table } from '../runtime/runtime.js';
import { BIAS, type CohortState } from './state.js';

/** A respondent's planes are r(No), r(Yes), and then this. */
export const ABILITY_PLANE = 2;
const RESPONDENT_PLANES = 3;

export function largestTable({ data }: PortableModel): TableExtent {
  const units = Math.max(data.byRespondent.count, data.byItem.count);
  return { units, planes: RESPONDENT_PLANES };
}

export function createRespondentTable(respondents: Group): Table {
  return createTable(respondents, RESPONDENT_PLANES);
}

export function planeOf({ values, size: [chains, units] }: Table, plane: number): Table {
  const slots = units * chains;
  return { values: values.subarray(plane * slots, (plane + 1) * slots), size: [chains, units, 1] };
}

/** @returns The table's largest entry. */
export function fillRespondents({ values }: Table, { odds }: Coordinates): number {
  const slots = values.length / RESPONDENT_PLANES;
  const freeBias = odds.length > slots;
  let largest = 0;
  for (let slot = 0; slot < slots; slot++) {
    const ability = odds[slot];
    const bias = freeBias ? odds[BIAS * slots + slot] : 1;
    const noOdds = ability * (1 + bias);
    const yesOdds = noOdds / bias;
    values[NO * slots + slot] = noOdds;
    values[YES * slots + slot] = yesOdds;
    values[ABILITY_PLANE * slots + slot] = ability;
    if (noOdds > largest) largest = noOdds;
    if (yesOdds > largest) largest = yesOdds;
  }
  return largest;
}

/** @returns The largest ease. */
export function fillEases({ values }: Table, { odds }: Coordinates): number {
  let largest = 0;
  for (let slot = 0; slot < values.length; slot++) {
    const ease = 1 / odds[slot];
    values[slot] = ease;
    if (ease > largest) largest = ease;
  }
  return largest;
}

/** @returns The largest ease. */
export function fillSignedEases(table: Table, { items, keys }: CohortState): number {
  const { values } = table;
  let largest = 1;
  if (items.dimensions === 0) values.fill(1);
  else largest = fillEases(table, items.current);
  for (let slot = 0; slot < values.length; slot++) values[slot] *= 2 * keys[slot] - 1;
  return largest;
}
