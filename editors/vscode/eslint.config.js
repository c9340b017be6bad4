import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  {
    files: ['src/**/*.ts', 'test/**/*.ts', 'scripts/**/*.js'],
    extends: [js.configs.recommended, typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
  // The npm packaging, which is linted from the repository's root. The type checker finds undefined names.
  { files: ['packaging/**/*.{cjs,mjs}'], extends: [js.configs.recommended], rules: { 'no-undef': 'off' } },
);
