import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = '**/*.test.ts';
/** Each folder, the folders that it may import from, and the packages that it may not. */
const LAYERS = {
  core: [[], ['lit', 'node:', 'framewell']],
  codec: [['core'], ['lit', 'node:', 'framewell']],
  runtime: [
    ['codec', 'core'],
    ['lit', 'node:', 'framewell'],
  ],
  components: [
    ['runtime/index.js', 'core'],
    ['node:', 'framewell'],
  ],
  server: [['core'], ['lit', 'framewell']],
  cli: [['server', 'core'], ['lit']],
  demo: [[], ['node:']],
};

function importRule([folder, [allowed, packages]]) {
  const folders = [...Object.keys(LAYERS), 'test', 'bench'].join('|');
  const patterns = [
    {
      regex: `^(\\.\\./)+(?!${[folder, ...allowed].join('|')})(${folders})/`,
      message: `${folder}/ imports only from ${allowed.join(' and ') || 'its own files'}.`,
    },
    { regex: `^(${packages.join('|')})`, message: `${folder}/ must not depend on this.` },
  ];
  return {
    files: [`${folder}/**/*.ts`],
    ignores: [TESTS],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  globalIgnores(['dist', 'demo-site', '.cache']),
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node, ...globals.mocha } } },
  {
    files: ['**/*.ts'],
    ignores: [TESTS, 'test/**', 'bench/**'],
    extends: [ts.configs.recommendedTypeChecked, ts.configs.stylistic],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // A `readonly` field can still be set from JavaScript.
      '@typescript-eslint/class-literal-property-style': 'off',
      '@typescript-eslint/no-empty-function': 'off',
      '@typescript-eslint/no-empty-object-type': [
        'error',
        { allowInterfaces: 'with-single-extends' },
      ],
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
    },
  },
  { files: [TESTS, 'test/**/*.ts', 'bench/**/*.ts'], extends: [ts.configs.recommended] },
  {
    files: [TESTS, 'test/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await it, or the test passes whatever the property does.',
        },
      ],
    },
  },
  Object.entries(LAYERS).map(importRule),
);
