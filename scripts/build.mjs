// Bundles the extension, the command line (which is also the language server) and the panel into dist/.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { narrowFacade } from './facade.mjs';
import { noticesFor } from './notices.mjs';

const shared = { bundle: true, minify: true, logLevel: 'warning', outdir: 'dist', metafile: true };
const node = { platform: 'node', target: 'node20' };

rmSync('dist', { recursive: true, force: true });
const [programs, panel] = await Promise.all([
  // In chunks, so that the two programs ship their common code once, and load what they import lazily only when they do.
  build({
    ...shared,
    ...node,
    entryPoints: { extension: 'client/vscode/extension.ts', cli: 'client/cli/commands/launch.ts' },
    external: ['vscode'],
    plugins: [narrowFacade],
    mainFields: ['module', 'main'],
    // CommonJS has no `import.meta`. The libraries that use it hand it to `createRequire`, which takes a path too.
    define: { 'import.meta.url': '__filename' },
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.cjs' },
    write: false,
  }),
  build({
    ...shared,
    entryPoints: ['media/ui/panel.css', 'media/ui/offline.css', { in: 'media/main.tsx', out: 'panel' }],
    entryNames: '[name]',
    target: 'es2023',
    loader: { '.svg': 'dataurl' },
  }),
]);

// esbuild splits only ES modules, and VS Code loads only CommonJS.
for (const { path, text } of programs.outputFiles) {
  const { code } = await transform(text, {
    ...node,
    minify: true,
    format: 'cjs',
    supported: { 'dynamic-import': false },
  });
  writeFileSync(path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor([programs.metafile, panel.metafile]));
cpSync('jvm', 'dist/jvm', { recursive: true });
