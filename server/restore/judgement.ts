/** What the checks of one operator share. */
import type { Assignment, Entry } from '../flink/restore.ts';
import type { Ending } from '../flink/restoreFinished.ts';
import type { Verdict } from '../flink/restoreReport.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import type { Pairing } from './counterparts.ts';
import type { Edit, Place } from './idChanges.ts';

export interface Trial extends Pairing, Assignment {
  /** By node of the old job. */
  entries: Entry[];
  /** By node of the new job: its id, where that is known. */
  newIds: (string | undefined)[];
  /** By node of the new job: the id under which it was tried. Where in doubt, that of its counterpart. */
  triedIds: string[];
  /** By node of the new job: it is not known whether it has its counterpart's id. */
  inDoubt: boolean[];
  /** An operator that was added has an id that is not known, so it may be any removed one. */
  hasUnknownNewcomer: boolean;
  hasNewcomer: boolean;
  hasRemoved: boolean;
  idEdits: (Edit | undefined)[];
  /** By task of the old job. */
  endings: (Ending | undefined)[];
  /** Why the two are not known to be for one version of Flink. */
  otherRelease?: string;
  /** A key of the configuration that chooses serializers, and changed. */
  serializerKey?: string;
  /** Every operator that may keep state has a uid or is a source, so no other one's uid bears on its id. */
  hasStableIds: boolean;
  /** The operator of the new job from which `node` may get records of another type than before. */
  retyped(before: StreamNode, node: StreamNode): StreamNode | undefined;
}

/** Options to set on an operator of the new job, as source text. */
export interface Remedy {
  type: 'uidHash' | 'uid' | 'maxParallelism' | 'parallelism';
  node: StreamNode;
  value: string;
}

export interface Judgement {
  verdict: Verdict;
  cause?: string;
  wayOut?: string;
  /** The edit to blame. Unset where an import lacks something, whatever the edit. */
  place?: Place;
  remedy?: Remedy;
  /** Nobody claims the state, which a setting would allow. */
  isUnclaimed?: boolean;
}

/** The judgement, if it did not rest on something that is not known. */
export function doubted(judgement: Judgement, doubt: string): Judgement {
  return { ...judgement, verdict: 'unknown', cause: `${judgement.cause} ${doubt}` };
}
