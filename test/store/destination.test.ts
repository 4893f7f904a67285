import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare, exportDraws, report } from '../../src/index.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const RUN = 'test/fixtures/runs/format-1-simd';

test('not even force lets a file replace a comparison, or a folder', async () => {
  cpSync('test/fixtures/runs/format-1-comparison', at('saved'), { recursive: true });
  for (const write of [exportDraws, report]) {
    const writeTo = (out) => write(RUN, { out, force: true });
    await expect(writeTo(at('saved', 'comparison.json'))).rejects.toThrow(/saved comparison/);
    await expect(writeTo(at('saved'))).rejects.toThrow(/is a folder/);
  }
});

test('two paths to one run are not two runs', async () => {
  await expect(compare([RUN, `./${RUN}/`])).rejects.toThrow(/different runs/);
});
