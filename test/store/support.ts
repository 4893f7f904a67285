import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const MEDICAL = 'examples/medical.csv';
export const SMALL = { seed: 1, chains: 12, superchainSize: 4, warmup: 40, draws: 30, threads: 1 };

export const timeless = (result) => ({ ...result, seconds: null });

/** An extended run cuts its draws into other blocks, which rounds each chain's float32 mean differently. */
export function estimatesOf({ items, respondents, baseRate, fit, checks, convergence }) {
  return { items, respondents, baseRate, fit, checks, draws: convergence.draws };
}

/** Every file under a folder, by its path from there. */
export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );
}

export const flagsOf = (options) =>
  Object.entries(options).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    String(value),
  ]);

/** Six respondents of one culture, and four of another. "?" is "don't know". */
export const QUIZ = [
  'abcabcabcabc',
  'abcabcabca?c',
  'abcbbcabcabc',
  'a?cabcabcabc',
  'abcabcacc?bc',
  'abcabbabcabc',
  'bcabcabcabca',
  'bcabcab?abca',
  'bcabaabcabca',
  'b?abcabcabcb',
].map((row) => [...row]);
