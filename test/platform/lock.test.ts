import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lockFolder } from '../../src/platform/lock.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();

test("another machine's lock is taken over once it has been silent", async () => {
  mkdirSync(at('silent'));
  writeFileSync(at('silent', '.lock-1-0123abcd-elsewhere'), '');
  const began = performance.now();
  const lock = await lockFolder(at('silent'), undefined, 200);
  expect(performance.now() - began).toBeGreaterThanOrEqual(200);
  await lock.release();
  expect(readdirSync(at('silent'))).toEqual([]);
});

test('a holder that has lost its lock finds out', async () => {
  mkdirSync(at('lost'));
  const lock = await lockFolder(at('lost'));
  await lock.verify();
  rmSync(at('lost', readdirSync(at('lost'))[0]));
  await expect(lock.verify()).rejects.toThrow(/taken over/);
  await lock.release();
});

test('of contenders that come at once, exactly one wins', async () => {
  mkdirSync(at('race'));
  const attempts = await Promise.allSettled([1, 2, 3, 4].map(() => lockFolder(at('race'))));
  const losers = attempts.filter(({ status }) => status === 'rejected');
  expect(losers.map(({ reason }) => /being written/.test(reason))).toEqual([true, true, true]);
  await attempts.find(({ value }) => value).value.release();
  expect(readdirSync(at('race'))).toEqual([]);
});
