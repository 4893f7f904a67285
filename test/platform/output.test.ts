import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { expect, test, vi } from 'vitest';
import { writeOutputs } from '../../src/platform/output.js';
import { condorcet, scratchFolder } from '../support/command.js';

const rename = vi.spyOn(files, 'rename');
syncBuiltinESMExports();

const at = scratchFolder();
const refusal = (code) => Object.assign(new Error(code), { code, syscall: 'rename' });
const modeOf = (path) => statSync(path).mode & 0o777;

test('a rename that fails for a moment is tried again', async () => {
  for (const code of ['EPERM', 'EBUSY', 'EACCES']) rename.mockRejectedValueOnce(refusal(code));
  await writeOutputs([{ path: at('held'), pieces: ['text'] }]);
  expect(readFileSync(at('held'), 'utf8')).toBe('text');
  expect(rename).toHaveBeenCalledTimes(4);
});

test('one that fails for good leaves the old file, and no draft', async () => {
  writeFileSync(at('kept'), 'old');
  rename.mockRejectedValueOnce(refusal('EROFS'));
  await expect(writeOutputs([{ path: at('kept'), pieces: ['new'] }])).rejects.toThrow(/read-only/);
  expect(readFileSync(at('kept'), 'utf8')).toBe('old');
  expect(readdirSync(at()).filter((name) => name.startsWith('kept'))).toEqual(['kept']);
});

test.each([0o600, 0o666, 0o440])('a file and a folder keep the permissions %i', async (mode) => {
  const [file, folder] = [at(`file-${mode}`), at(`folder-${mode}`)];
  const write = (name) =>
    writeOutputs([
      { path: file, pieces: [name] },
      { path: folder, files: [[`inner/${name}`, [name]]] },
    ]);
  await write('old');
  chmodSync(file, mode);
  chmodSync(folder, mode | 0o700);
  await write('new');
  expect([modeOf(file), modeOf(folder)]).toEqual([mode, mode | 0o700]);
  expect(readdirSync(`${folder}/inner`)).toEqual(['new']);
});

test('a pipe gets no byte-order mark', async () => {
  const words = ['simulate', '--respondents', '2', '--items', '2', '--group', 'région'];
  expect((await condorcet([...words, '--out', '-'])).stdout).toMatch(/^respondent,région,/);
});
