/** Draws replicates of the observed responses (eqs. 18, 19). They come by item. */
import {
  drawUniforms,
  figures,
  kindAt,
  kinds,
  rowLength,
  sumOf,
  uniforms,
  weights,
  width,
} from './cells';
import { endItem, prepareItems, tallyItems } from './items';
import { endRespondents, prepareRespondents, tallyRespondents } from './respondents';
import { allocate, later } from './span';

/** `[cell][lane]`: the replicate's kind of response, and its chance over that of the one given. */
export let replicas = later<v128>();
let ratios = later<v128>();

/** A sum over draws, as `Tallies` in src/checks/predictive/tallies.ts has it. */
export let responseProbability = later<u32>();
let probabilityUnits: f64;

export function prepareReplicates(
  respondents: i32,
  items: i32,
  classes: i32,
  responses: i32,
  unitsOfProbability: f64,
  unitsOfMisfit: f64,
  fewestForMisfit: i32,
): void {
  probabilityUnits = unitsOfProbability;
  replicas = allocate<v128>(rowLength);
  ratios = allocate<v128>(rowLength);
  responseProbability = allocate<u32>(responses);
  prepareRespondents(respondents);
  prepareItems(respondents, items, classes, unitsOfMisfit, fewestForMisfit);
}

/** The next responses, whose distributions the host has just filled in. */
export function replicate(first: i32, cells: i32): void {
  drawUniforms(cells);
  for (let cell = 0; cell < cells; cell++) responseProbability[first + cell] += drawReplicas(cell);
  tallyRespondents(cells, replicas, ratios);
  tallyItems(cells, replicas, ratios);
}

export function endReplicates(): void {
  endItem();
  endRespondents();
}

/**
 * A replica is the kind but the one given at which their chances, taken in order, pass the uniform; else the
 * one given. Returns the sum of that one's chances.
 */
function drawReplicas(cell: i32): u32 {
  const given = kindAt[cell];
  const units = f64x2.splat(probabilityUnits);
  let sum = f64x2.splat(0);
  for (let vector = 0, at = cell * width; vector < width; vector++, at++) {
    const givenChance = figures[given * rowLength + at];
    let replica = f64x2.splat(<f64>given);
    let replicaChance = givenChance;
    let left = uniforms[at];
    for (let other = 1; other < kinds; other++) {
      const kind = other - i32(other <= given);
      const chance = figures[kind * rowLength + at];
      const isHere = v128.and(f64x2.ge(left, f64x2.splat(0)), f64x2.lt(left, chance));
      replica = v128.bitselect(f64x2.splat(<f64>kind), replica, isHere);
      replicaChance = v128.bitselect(chance, replicaChance, isHere);
      left = f64x2.sub(left, chance);
    }
    replicas[at] = replica;
    ratios[at] = f64x2.div(replicaChance, givenChance);
    const rounded = f64x2.floor(f64x2.add(f64x2.mul(givenChance, units), f64x2.splat(0.5)));
    sum = f64x2.add(sum, f64x2.mul(rounded, weights[vector]));
  }
  return <u32>(<i32>sumOf(sum));
}
