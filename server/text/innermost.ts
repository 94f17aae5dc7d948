/** Of the spans that the offset is in or at the end of, the one that starts last. */
export function innermostAt<Span extends { start: number; end: number }>(spans: Span[], offset: number) {
  let found: Span | undefined;
  for (const span of spans)
    if (span.start <= offset && offset <= span.end && span.start >= (found?.start ?? 0)) found = span;
  return found;
}
