import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import regexp from 'eslint-plugin-regexp';
import typescript from 'typescript-eslint';

/** The folders of `src`, top first. A folder imports only from those after it. */
const LAYERS = [
  'cli',
  'web',
  'commands',
  'definitions',
  'report',
  'findings',
  'store',
  'options',
  'prediction',
  'checks',
  'estimators',
  'sampling',
  'diagnostics',
  'engines',
  'models',
  'model',
  'data',
  'math',
  'platform',
];

/** The library is to run in a browser too, so Node.js stays at its edges. */
const NODE_EDGES = ['cli', 'platform'];

/** The types declare these, but Node.js has none, and the library adds no globals to its host. */
const WEBGPU_GLOBALS = ['GPUBufferUsage', 'GPUMapMode', 'GPUShaderStage'];

/** What each folder may not import, whether statically, by `import()` or as a type. */
const ZONES = [
  ...LAYERS.map((layer, depth) => ({
    target: `src/${layer}`,
    from: LAYERS.slice(0, depth)
      .map((above) => `src/${above}`)
      .concat('src/index.ts'),
  })),
  { target: 'src/index.ts', from: ['src/cli', 'src/web'] },
  { target: 'src', from: ['bench', 'test'] },
  { target: 'kernels', from: ['src', 'bench', 'test'] },
].map((zone) => ({
  ...zone,
  message: 'Imports point down the layers: see docs/internals/architecture.md.',
}));

const ASSEMBLYSCRIPT = ['kernels/simd/**/*.ts', 'src/estimators/*/kernel/**/*.ts'];

export default defineConfig(
  { ignores: ['dist', '.*/'] },
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    // Expressions meet users' text, where one long cell can make a quadratic match take minutes.
    files: ['src/**/*.ts'],
    plugins: { regexp },
    rules: {
      'regexp/no-super-linear-backtracking': ['error', { report: 'potential' }],
      'regexp/no-super-linear-move': ['error', { report: 'potential' }],
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(NewExpression, CallExpression)[callee.name="RegExp"]',
          message: 'Write a literal, which the linter can check, or match without an expression.',
        },
      ],
    },
  },
  {
    files: ['src/**/*.ts', 'bench/**/*.ts'],
    ignores: ASSEMBLYSCRIPT,
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      eqeqeq: 'error',
    },
  },
  {
    // AssemblyScript has its own type checker, which the build runs.
    files: [...ASSEMBLYSCRIPT, 'test/**/*.ts'],
    extends: [typescript.configs.strict],
  },
  {
    files: ['{src,kernels,bench}/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [
        createNodeResolver({ extensions: ['.ts'], extensionAlias: { '.js': ['.ts'] } }),
      ],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: ZONES }],
    },
  },
  {
    files: ['{src,kernels}/**/*.ts'],
    ignores: NODE_EDGES.map((edge) => `src/${edge}/**`),
    rules: {
      'import-x/no-nodejs-modules': 'error',
      'no-restricted-globals': ['error', 'process', 'Buffer', 'setImmediate', ...WEBGPU_GLOBALS],
    },
  },
);
