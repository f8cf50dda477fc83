import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = '**/*.test.ts';
const LAYERS = ['codec', 'runtime', 'components', 'demo', 'server', 'cli', 'test', 'bench'];

/** What every layer may import from `codec/`. None of it needs a browser. */
// prettier-ignore
const SHARED = ['errors', 'abort', 'size', 'orientation', 'bytes.js', 'boxes.js', 'ebml', 'video-record', 'preview-format', 'alpha-track'];

/** Lets `folder` import from the `allowed` folders only, and from none of the banned `packages`. */
function imports(folder, allowed, packages = []) {
  const banned = LAYERS.filter((layer) => layer !== folder && !allowed.includes(layer));
  const patterns = [
    ...banned.map((layer) => ({
      regex: `^(\\.\\./)+${layer}/${folder === 'demo' ? '' : `(?!${SHARED.join('|')})`}`,
      message: 'Imports run demo → components → runtime → codec, and cli → server.',
    })),
    ...packages.map((regex) => ({ regex, message: `${folder}/ must not depend on this.` })),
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
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
    },
  },
  { files: [TESTS, 'test/**/*.ts', 'bench/**/*.ts'], extends: [ts.configs.recommended] },
  imports('codec', [], ['^lit', '^node:', '^framewell']),
  imports('runtime', ['codec'], ['^lit', '^node:', '^framewell']),
  imports('components', ['runtime', 'codec'], ['^node:', '^framewell']),
  imports('server', [], ['^lit', '^framewell']),
  imports('cli', ['server'], ['^lit']),
  imports('demo', [], ['^node:']),
);
