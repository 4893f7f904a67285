/** What samples, judges and saves a run knows no model. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MODEL_NAMES } from '../../src/definitions/registry.js';

const FOLDERS = ['src/engines', 'src/sampling', 'src/diagnostics', 'src/store', 'kernels'];

/** `key` alone is too common a word in code. */
const NAMES = [
  ...MODEL_NAMES.filter((name) => !['graded', 'factor'].includes(name)),
  ...['gcm', 'extended model', 'models/extended', 'ability', 'abilities', 'bias', 'biases'],
  ...['difficulty', 'difficulties', 'base rate', 'guess rate', 'culture', 'cultures', 'answer key'],
];

test.each(FOLDERS)('nothing in %s names a model, or a variable of one', (folder) => {
  const found = readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((path) => statSync(path).isFile())
    .flatMap((path) => {
      const words = `${path} ${readFileSync(path, 'utf8')}`
        .replace(/([a-z])(?=[A-Z])|_/g, '$1 ')
        .replace(/exponent('s)? bias/gi, '');
      const named = NAMES.filter((name) => new RegExp(`\\b${name}\\b`, 'i').test(words));
      return named.map((name) => `${path}: ${name}`);
    });
  expect(found).toEqual([]);
});
