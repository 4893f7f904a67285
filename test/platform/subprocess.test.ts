import { existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { runInProcess } from '../../src/platform/subprocess.js';
import { scratchFolder } from '../support/command.js';
import { crash, hang } from '../support/process-tasks.js';

const scratch = scratchFolder();
const task = (run) => ({ module: '../../test/support/process-tasks.js', run });

async function expectGone(path) {
  const { pid, folder } = JSON.parse(readFileSync(path, 'utf8'));
  expect(existsSync(folder)).toBe(false);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 10_000);
}

test('work that hangs is ended on time, with its last note, and leaves nothing', async () => {
  const ending = await runInProcess(task(hang), scratch('timed'), { seconds: 3, threads: 1 });
  expect(ending).toEqual({ kind: 'timed-out', message: 'hanging' });
  await expectGone(scratch('timed'));
});

test('a signal ends it too', async () => {
  const controller = new AbortController();
  const limits = { seconds: 100, threads: 1, signal: controller.signal };
  const running = runInProcess(task(hang), scratch('aborted'), limits);
  await vi.waitFor(() => JSON.parse(readFileSync(scratch('aborted'), 'utf8')), 60_000);
  controller.abort('enough');
  await expect(running).rejects.toBe('enough');
  await expectGone(scratch('aborted'));
});

test('a crash is a failure, with what the process last said', async () => {
  expect(await runInProcess(task(crash), null, { seconds: 100, threads: 1 })).toMatchObject({
    kind: 'failed',
    message: 'Its process ended (SIGKILL) while sweeping. driver fault',
  });
});
