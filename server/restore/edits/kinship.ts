/**
 * How the new job came from the old one. A job that was read from Flink hides its code, and a plan also its uids. If the
 * new job is known to be the old one with edits, all that is hidden is the same in both, and only the edits need judging.
 */
import type { Planned } from '../../flink/feasibility/planned.ts';
import type { Job } from '../../job/job.ts';
import { isKnown } from '../../job/origins.ts';
import type { Setting } from '../../job/setting.ts';
import { implementationOf } from '../reading/operators.ts';
import type { Side } from '../reading/side.ts';
import { showsCode, showsState, showTheSame } from '../reading/sight.ts';

export interface Kinship {
  /** The ids that the new job holds may be left over from before an edit. */
  mayHaveStaleIds: boolean;
  /** The new job is certain to be the old one with edits. */
  isEditedCopy: boolean;
  /** It is certain to be, or it looks like an edited copy of an import that has no JobID to prove it. */
  isSameProgram: boolean;
}

/** Flink reads it only when it restores, so it leaves no trace in a job graph. */
const isReadAtRestore = ({ key }: Setting) => key.endsWith('.ignore-unclaimed-state');

/** The ids in the job are those that Flink gave it, rather than left over from before an edit. An override is an edit. */
export function hasRealIds({ isAsReported, configSources, settings, origins }: Job): boolean {
  // A jar's program runs under the overrides, and then reports them as its own settings unless it replaced them.
  const isHeeded = ({ key, value }: Setting) =>
    isKnown(origins.settings) &&
    settings.some((own) => own.origin === 'job' && own.key === key && String(own.value) === String(value));
  const isEdit = (setting: Setting) => setting.origin === 'override' && !isReadAtRestore(setting) && !isHeeded(setting);
  return isAsReported === true && !Object.values(configSources).some(isEdit);
}

function outlineOf({ job, plan: { streamGraph, jobGraph } }: Planned): string {
  const operators = streamGraph.nodes.map(({ index, operator, parallelism, inEdges }) => [
    [operator.name, operator.uid, operator.uidHash, operator.stateful],
    [jobGraph.operatorIds[index], parallelism, jobGraph.vertexOf[index]?.maxParallelism],
    inEdges.map(({ source, partitioner }) => [source.index, partitioner]),
  ]);
  return JSON.stringify([job.release, operators]);
}

/** A JobID can be fixed in the configuration, and then outlives an upgrade. So it proves nothing if the jobs differ. */
const showsNoUpgrade = (old: Side, next: Side) => showTheSame(old.job, next.job) && outlineOf(old) === outlineOf(next);

/** Version 0.1.0 of Sluice wrote such files from jars. */
const lacksObservedState = ({ job, nodes }: Side) =>
  !showsCode(job) &&
  showsState(job) &&
  nodes.some(({ operator }) => operator.stateful) &&
  nodes.every((node) => !implementationOf(node).observedState);

/**
 * Without `observedState`, two jars with different code can give the very same file. So a file counts as a copy only if
 * it bears the marks of an edit by hand, and differs from the old one in nothing that only an import writes.
 */
function looksLikeCopyOfJar(old: Side, next: Side): boolean {
  if (!next.job.implementation?.importedFile?.isEditedByHand || old.job.name !== next.job.name) return false;
  if (!lacksObservedState(old) || !lacksObservedState(next)) return false;
  const hasOwn = (side: Side, other: Side, of: (side: Side) => (string | undefined)[]) => {
    const others = new Set(of(other));
    return of(side).some((text) => text !== undefined && !others.has(text));
  };
  const comments = ({ job }: Side) => job.implementation?.importedFile?.comments ?? [];
  const isReworded = hasOwn(old, next, comments) && hasOwn(next, old, comments);
  return !isReworded && !hasOwn(next, old, ({ nodes }) => nodes.map(({ operator }) => operator.id));
}

/** `isEditOfOld`: the caller made the new job from the old one. */
export function kinshipOf(old: Side, next: Side, isEditOfOld: boolean): Kinship {
  const hasSameJobId = old.job.jobId !== undefined && old.job.jobId === next.job.jobId;
  const isEditedCopy = isEditOfOld || (hasSameJobId && (!hasRealIds(next.job) || showsNoUpgrade(old, next)));
  const mayHaveStaleIds = isEditedCopy || !hasRealIds(next.job);
  const isSameProgram = isEditedCopy || (mayHaveStaleIds && looksLikeCopyOfJar(old, next));
  return { mayHaveStaleIds, isEditedCopy, isSameProgram };
}
