/** What the text of a file that `import` wrote tells of its history. */
import type * as S from '../../../../grammar/syntax.ts';
import type { ImportedFile } from '../../../job/implementation.ts';
import type { Call } from './program.ts';

/** Every version of `import` has written these options in this order. */
const ORDER = [
  ...['label', 'parallelism', 'maxParallelism', 'slotSharingGroup', 'coLocationGroup', 'chaining', 'stateful'],
  ...['uid', 'uidHash', 'observedMaxParallelism', 'id'],
];

function hasOptionOutOfOrder(call: Call): boolean {
  const options = call.type === 'step' ? (call.node.options?.named ?? []) : [];
  const places = options.map(({ key }) => ORDER.indexOf(key.text)).filter((place) => place >= 0);
  return places.some((place, index) => place < (places[index - 1] ?? 0));
}

export function readImportedFile({ comments }: S.SourceFile, calls: Call[]): ImportedFile {
  return { comments: comments.map(({ text }) => text), isEditedByHand: calls.some(hasOptionOutOfOrder) };
}
