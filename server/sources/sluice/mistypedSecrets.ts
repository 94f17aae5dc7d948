/** A finding quotes the text that is wrong, and that text may be a password with a slip in its quotes. */
import { lineStart } from '../../../grammar/lines.ts';
import type { TextReport } from './compile/textReport.ts';
import { HIDDEN, isSensitiveKey } from '../../text/secrets.ts';

/** A key, and as much of its value as comes before the slip. */
const KEY_BEFORE = /(?:"([\w.-]+)"\s*[:=]?|([\w.-]+)\s*[:=])(?:\s*"(?:[^"\\]|\\.)*|[^,()"]*)$/;
const LOOKED_BACK = 200;

export function withoutMistypedSecret<R extends TextReport>(text: string, report: R): R {
  const { start, end } = report.span;
  const from = Math.max(0, start - LOOKED_BACK);
  const near = text.slice(from, start);
  const [, quoted, bare] = KEY_BEFORE.exec(near.slice(lineStart(near, near.length))) ?? [];
  if (start === end || !isSensitiveKey(quoted ?? bare ?? '')) return report;
  // Messages cut a long quotation short, and fixes spell it with other quotes, so its start is what is looked for.
  const opening = /[\p{L}\p{N}]{1,6}/u.exec(text.slice(start, end))?.[0];
  if (opening === undefined) return report;
  return {
    ...report,
    message: report.message.replace(/`[^`]*`/g, (quotation) =>
      quotation.includes(opening) ? `\`${HIDDEN}\`` : quotation,
    ),
    fixes: () =>
      report.fixes?.().map((fix) => (fix.title.includes(opening) ? { ...fix, title: 'Correct this value' } : fix)) ??
      [],
  };
}
