/** Runs the manual: each page's blocks in order, in a folder of its own. */
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { readResponses } from '../../src/index.js';
import { COMMAND, scratchFolder } from '../support/command.js';
import { FILES } from './files.js';
import { commandsOf, PAGES } from './manual.js';

const run = promisify(execFile);
const at = scratchFolder();

/** What needs more than this machine, and the file that runs it instead. */
const RUN_ELSEWHERE = [
  [/^npm (install|test)/, '.ci/run'],
  [/^examples\/slurm\/submit\.sh/, 'scripts/check-slurm.sh'],
  [/^examples\/gpu-node\.sh/, 'scripts/check-gpu-node.sh'],
  [/condorcet bench --full/, 'test/commands/bench-full.test.ts'],
  [/arviz|posterior::/, 'bench/saved-runs/readers.ts'],
];

/** Adds flags that make a command brief. Those of a fit go first, so the page's own overrule them. */
function shorten(command) {
  if (/condorcet bench/.test(command))
    return `${command} --engines simd --chains 4 --time 0.01 --repeats 1 --threads 1`;
  if (/--method smc/.test(command)) return `${command} --particles 128 --threads 1`;
  if (/--method|condorcet compare [\w -]+(#|$)/.test(command)) return command;
  const length = /--strict/.test(command) ? '' : '--warmup 20 --draws 20';
  return command
    .replace(/condorcet (fit|compare)/, `$& --chains 4 --threads 1 ${length}`)
    .replace('condorcet fit', '$& --no-checks');
}

/** @param isShown The page shows what it prints, so it runs as written. */
async function runCommand(command, cwd, isShown) {
  const study = /node (dist\/)?(bench\/\S+)\.js/.exec(command);
  if (study) return checkStudy(`${study[2]}.${study[1] ? 'ts' : 'js'}`, command);
  const line = isShown ? command : shorten(command);
  const shell = `set -eo pipefail; npx() { "$@"; }; condorcet() { "$NODE" "$COMMAND" "$@"; }\n${line}`;
  const env = { ...process.env, NODE: process.execPath, COMMAND };
  return (await run('bash', ['-c', shell], { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

/** A study takes minutes, or another program. Its script and its flags must at least exist. */
function checkStudy(script, command) {
  const source = readFileSync(script, 'utf8');
  const [own] = command.split(' -- ');
  for (const [, flag] of own.matchAll(/ --([\w-]+)/g)) expect(source, script).toContain(flag);
  return '';
}

function prepareFolder(page) {
  const folder = at(basename(page, '.md'));
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  symlinkSync(resolve('.'), join(folder, 'node_modules/condorcet-mcmc'));
  symlinkSync(resolve('examples'), join(folder, 'examples'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  return folder;
}

/** A table of responses, or of the choices for some. */
function readExample(folder, file) {
  const path = join(folder, file);
  if (file !== 'choices.csv') return readResponses(path);
  writeFileSync(join(folder, 'chosen.csv'), 'id,q1,q2\nr1,a,c\nr2,b,a\n');
  return readResponses(join(folder, 'chosen.csv'), { multipleChoice: true, choices: path });
}

function isRunElsewhere(code) {
  return RUN_ELSEWHERE.some(([pattern, file]) => pattern.test(code) && existsSync(file));
}

const withBlocks = PAGES.filter(({ blocks }) => blocks.length > 0);

test.each(withBlocks)('$path runs, and prints what it shows', async ({ path, blocks }) => {
  const cwd = prepareFolder(path);
  let printed = '';
  for (const [index, block] of blocks.entries()) {
    const { language, file, code } = block;
    if (language === 'sh') {
      const isShown = blocks[index + 1]?.language === 'text';
      for (const command of commandsOf(block))
        if (!isRunElsewhere(command)) printed += await runCommand(command, cwd, isShown);
    } else if (language === 'text') {
      expect(printed.split('\n')).toEqual(expect.arrayContaining(code.split('\n')));
    } else if (language === 'ts') {
      const { outputText } = ts.transpileModule(code, { compilerOptions: { module: 'esnext' } });
      await run(process.execPath, ['--input-type=module', '--eval', outputText], { cwd });
    } else if (file) {
      writeFileSync(join(cwd, file), code);
      const isUsed = blocks.some((other) => other.language === 'sh' && other.code.includes(file));
      if (!isUsed) await readExample(cwd, file);
    } else {
      expect(isRunElsewhere(code), `nothing runs this block:\n${code}`).toBe(true);
    }
  }
});

test("the library's snippets pass the type checker", () => {
  const folder = prepareFolder('types');
  const files = PAGES.flatMap(({ blocks }) => blocks)
    .filter(({ language }) => language === 'ts')
    .map(({ code }, index) => {
      writeFileSync(join(folder, `${index}.mts`), code);
      return join(folder, `${index}.mts`);
    });
  const program = ts.createProgram(files, {
    strict: true,
    // The package's own declarations are checked, and must need no others.
    skipDefaultLibCheck: true,
    types: [],
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
  });
  const faults = ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText);
  expect(faults).toEqual([]);
});
