/** Which patterns of skills a Q-matrix can tell apart. A pattern is a number, whose lowest bit is the first skill. */
import { groupBy } from '../../math/group-by.js';

export type Rule = 'dina' | 'dino' | 'nida' | 'rrum';

export interface Design {
  /** The model's name, which says how an item's skills combine. */
  readonly name: Rule;
  readonly skills: readonly string[];
  /** For each item, the places of the skills that it needs. */
  readonly needs: readonly (readonly number[])[];
  /** Whether the skills follow one trait, in place of a share for each pattern. */
  readonly hasTrait: boolean;
}

/** The patterns that give every item the same chance. The first stands for them all. */
export type Profile = readonly number[];

/** With more skills, there are too many patterns to sum over. A sweep's code grows with them, and em's does not. */
export const MOST_SUMMED_SKILLS = { mcmc: 8, em: 12 };

export function bitOf(pattern: number, skill: number): number {
  return (pattern >> skill) & 1;
}

export function allPatterns({ skills }: Pick<Design, 'skills'>): number[] {
  return Array.from({ length: 2 ** skills.length }, (_, pattern) => pattern);
}

/** Whether an item has only two chances: one for its masters, and one for all others. */
export function isGate(rule: Rule): rule is 'dina' | 'dino' {
  return rule === 'dina' || rule === 'dino';
}

export function profilesOf(design: Design): Profile[] {
  const { name, needs } = design;
  const rows = [
    ...new Set(needs.map((own) => own.reduce((bits, skill) => bits | (1 << skill), 0))),
  ];
  // A pattern shows only through the items whose skills it has all of; or under DINO, none of.
  const shown = (pattern: number): number =>
    rows.reduce(
      (bits, row) => ((pattern & row) === (name === 'dina' ? row : 0) ? bits | row : bits),
      0,
    );
  return [...groupBy(allPatterns(design), isGate(name) ? shown : Number).values()];
}

/** For each profile, the share of its patterns that have a skill. */
export function sharesHaving(profiles: readonly Profile[], skill: number): number[] {
  return profiles.map((own) => own.filter((pattern) => bitOf(pattern, skill)).length / own.length);
}
