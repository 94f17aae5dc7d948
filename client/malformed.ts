/** Says where an answer of another process departs from its schema. */
import type * as v from 'valibot';
import { code, masked } from '../server/service.ts';

type Issue = v.BaseIssue<unknown>;

interface Fault {
  issue: Issue;
  path: unknown[];
}

/** Of the alternatives of a union, the one that got furthest was probably meant. */
function innermost(issue: Issue, above: unknown[] = []): Fault {
  const path = [...above, ...(issue.path ?? []).map(({ key }) => key)];
  const progress = (fault: Fault) => 2 * fault.path.length + Number(fault.issue.input !== undefined);
  return (issue.issues ?? [])
    .map((inner) => innermost(inner, path))
    .reduce((best, fault) => (progress(fault) > progress(best) ? fault : best), { issue, path });
}

function problemOf({ input, kind, type, expected, message }: Issue): string {
  if (input === undefined) return 'is missing';
  if (type === 'check') return message;
  return kind === 'schema' && expected ? `should be ${expected}` : 'has a value that it cannot have';
}

/** Completes a sentence: "`jobs.0.jid` is missing". It never repeats a value, since any value may be a secret. */
export function whatIsMalformed([first]: [Issue, ...Issue[]]): string {
  const { issue, path } = innermost(first);
  if (issue.type === 'parse_json') return 'it is not JSON';
  return `${path.length ? code(masked(path.join('.'))) : 'it'} ${problemOf(issue)}`;
}
