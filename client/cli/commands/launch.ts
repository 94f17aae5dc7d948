#!/usr/bin/env node
import Module from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { cacheRoot } from '../../cacheRoot.ts';

// Every edit leaves a whole analysis behind, and V8 would let the heap grow fourfold before it collects them.
// Compiled code is only good under the flags that it was made with, so this comes first, and for every command.
setFlagsFromString('--heap-growing-percent=100');
try {
  // From 22.8 on, Node can keep compiled code between runs, and it checks what it reads back.
  (Module as { enableCompileCache?: (folder: string) => unknown }).enableCompileCache?.(join(cacheRoot(), 'node'));
} catch {
  // A user without a home folder has no cache, which only makes Sluice start more slowly.
}
void import('./main.ts');
