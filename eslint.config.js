import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import typescript from 'typescript-eslint';

/** The folders of `src`, top first. A folder imports only from those after it. */
const LAYERS = [
  'cli',
  'analysis',
  'report',
  'store',
  'checks',
  'estimators',
  'sampling',
  'diagnostics',
  'engines',
  'models',
  'data',
  'math',
  'platform',
];

/** The library is to run in a browser too, so Node.js stays at its edges. */
const NODE_EDGES = ['cli', 'platform'];

const layerRules = LAYERS.map((layer, depth) => {
  const patterns = [
    {
      regex: `^(\\.\\./)+(${[...LAYERS.slice(0, depth), 'index\\.js$'].join('|')})(/|$)`,
      message: 'Imports point down the layers: see docs/architecture.md.',
    },
  ];
  if (!NODE_EDGES.includes(layer)) {
    patterns.push({
      regex: '^node:',
      message: 'Node.js modules belong in src/platform or src/cli.',
    });
  }
  return {
    files: [`src/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
});

export default defineConfig(
  { ignores: ['dist', '.*/'] },
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**/*.ts', 'kernels/gpujs/**/*.ts', 'bench/**/*.ts'],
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
    files: ['kernels/simd/**/*.ts', 'test/**/*.ts'],
    extends: [typescript.configs.strict],
  },
  layerRules,
  {
    files: ['{src,kernels,bench}/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [
        createNodeResolver({ extensions: ['.ts'], extensionAlias: { '.js': ['.ts'] } }),
      ],
    },
    rules: { 'import-x/no-cycle': ['error', { ignoreExternal: true }] },
  },
);
