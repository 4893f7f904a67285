import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect } from 'vitest';

export const COMMAND = resolve('dist/src/cli/main.js');

/** Starts the built command. `ended` gives its status and all that it printed. */
export function start(words, { command = COMMAND, input = '', node = [], ...options } = {}) {
  const child = spawn(process.execPath, [...node, command, ...words], options);
  child.stdin.end(input);
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (printed[stream] += text));
  const ended = new Promise((done) => child.on('close', (status) => done({ status, ...printed })));
  return { child, ended };
}

export function condorcet(words, options = {}) {
  return start(words, options).ended;
}

/** Bad input gets one line on standard error, and status 2. */
export function expectRefusal({ status, stdout, stderr }, message) {
  expect(stderr).toMatch(/^error: [^\n]+\n$/);
  expect(stderr).toMatch(message);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
}

/** Undoes the wrapping of lines. */
export function flowed(text) {
  return text.replace(/\s+/g, ' ');
}

/** Gives paths in a folder that goes when the file's tests have ended. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (...names) => join(folder, ...names);
}
