import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const chevrotain = { regex: '^chevrotain$', message: 'Chevrotain stays in grammar/.' };
const vscode = { regex: '^vscode(-languageclient.*)?$', message: 'The VS Code API stays in client/vscode/.' };
const lsp = { regex: '^vscode-languageserver', message: 'Only server/lsp/ speaks the protocol.' };
const node = { regex: '^node:', message: 'The core does no I/O: Node stays in client/ and server/lsp/.' };
const folders = (...names) => ({
  regex: `^(\\.\\./)+(${names.join('|')})/`,
  message: 'Imports go one way: see docs/architecture.md.',
});

const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist/', 'test-results/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  { rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  {
    files: ['{client,server}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
    },
  },
  forbid('grammar/**', vscode, lsp, node, folders('server', 'client', 'media')),
  forbid('server/**', chevrotain, vscode, lsp, node, folders('client', 'media')),
  forbid('server/lsp/**', chevrotain, vscode, folders('client', 'media')),
  forbid('server/protocol.ts', chevrotain, vscode, node, folders('client', 'media')),
  forbid('media/**', chevrotain, vscode, lsp, node, folders('client', 'grammar')),
  forbid('client/**', chevrotain, vscode, lsp),
  forbid('client/vscode/**', chevrotain, lsp),
);
