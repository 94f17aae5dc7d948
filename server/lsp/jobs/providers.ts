import type { ClusterRef, JarRef } from '../../protocol.ts';
import type { ImportedJob } from '../../sources/real/importedJob.ts';
import type { LoadContext } from './loader.ts';

export interface JavaTools {
  javaHome?: string;
  mavenPath?: string;
}

/** What the server cannot do by itself. Whoever starts it hands these in. Their errors' messages are for the user. */
export interface Providers {
  /** Runs the jar's main method up to `execute()`. Throws a `LoadError` with `jobs` if one has to be chosen. */
  readJar(path: string, ref: JarRef, tools: JavaTools, context: LoadContext): Promise<ImportedJob>;
  readCluster(ref: ClusterRef, context: LoadContext): Promise<ImportedJob>;
}
