import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES } from './manual.js';

/** As GitHub makes them from headings. */
function anchorsOf(path) {
  const { prose } = PAGES.find((page) => page.path === path);
  return [...prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('every link in $path leads somewhere', ({ path, prose }) => {
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
    .filter(([, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    })
    .map(([link]) => link);
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  const [readme, ...pages] = PAGES;
  expect(pages.map(({ path }) => path).filter((path) => !readme.prose.includes(path))).toEqual([]);
});

test('the library exports what its page documents, and no more', () => {
  const index = readFileSync('src/index.ts', 'utf8');
  const exported = [...index.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, names]) =>
    names.match(/\w+/g).filter((name) => name !== 'type'),
  );
  const { prose } = PAGES.find(({ path }) => path === 'docs/reference/library.md');
  const table = prose.slice(prose.indexOf('## Exports'));
  const documented = [...table.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  expect(documented.toSorted()).toEqual(exported.toSorted());
});

test('every code of a warning or a reason is documented', () => {
  const codes = readdirSync('src', { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => [
      ...readFileSync(join('src', name), 'utf8').matchAll(/(?:code: |warn\w*\(\s*)'([a-z-]+)'/g),
    ])
    .map(([, code]) => code);
  const pages = PAGES.filter(({ path }) => /(results|trust)\.md$/.test(path));
  const prose = pages.map((page) => page.prose).join();
  expect(codes).toContain('not-converged');
  expect(codes.filter((code) => !prose.includes(`\`${code}\``))).toEqual([]);
});

test.each(PAGES)('every file that $path names is there', ({ prose }) => {
  const paths = prose.matchAll(/`((?:src|kernels|bench|test|scripts|examples)\/[\w./-]+)`/g);
  expect([...paths].map(([, path]) => path).filter((path) => !existsSync(path))).toEqual([]);
});
