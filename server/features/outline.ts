import type * as S from '../../grammar/syntax.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { SPELLINGS } from '../job/configKeys.ts';
import { constantShower } from './constantText.ts';

/** Any other key may hold a secret, so its value is not shown. */
const ANALYSED_KEYS = new Set(SPELLINGS.map(({ spelling }) => spelling));

export interface OutlineItem {
  /** Never blank: editors refuse that. */
  name: string;
  detail?: string;
  kind: 'job' | 'config' | 'setting' | 'constant' | 'pipeline' | 'step';
  span: S.Span;
  /** Within `span`. */
  nameSpan: S.Span;
  children: OutlineItem[];
}

function nameOf(element: S.Element): string {
  if (element.type !== 'reference') return (element.name ?? element.kind).text;
  return element.name.text + (element.output ? `.${element.output.text}` : '');
}

function ofElement(element: S.Element): OutlineItem[] {
  if (element.type === 'reference') return [];
  const inner = element.type === 'join' ? element.inputs.flatMap((input) => input.elements) : element.block?.steps;
  return [
    {
      name: nameOf(element),
      detail: element.name && element.kind.text,
      kind: 'step',
      span: element,
      nameSpan: element.name ?? element.kind,
      children: inner?.flatMap(ofElement) ?? [],
    },
  ];
}

function ofStatement(text: string, statement: S.Statement, showValue: (value: S.Value) => string): OutlineItem[] {
  const item = (kind: OutlineItem['kind'], name: string, nameSpan: S.Span, more: Partial<OutlineItem> = {}) => [
    { kind, name: name.trim() || kind, span: statement, nameSpan, children: [], ...more },
  ];
  const shown = (span: S.Span) => text.slice(span.start, span.end).replace(/\s+/g, ' ').slice(0, 60);
  switch (statement.type) {
    case 'import':
      return [];
    case 'job':
      return item('job', statement.name?.value ?? '', statement.name ?? statement.keyword);
    case 'const':
      return statement.name
        ? item('constant', statement.name.text, statement.name, {
            detail: statement.value && showValue(statement.value),
          })
        : [];
    case 'config':
      return item(
        'config',
        '',
        { start: statement.start, end: statement.start + 'config'.length },
        {
          children: statement.entries.flatMap(({ key, keySpan, valueSpan }) =>
            item('setting', key, keySpan, {
              detail: ANALYSED_KEYS.has(key) ? shown(valueSpan) : undefined,
              span: { start: keySpan.start, end: Math.max(keySpan.end, valueSpan.end) },
            }),
          ),
        },
      );
    case 'pipeline': {
      const { elements } = statement;
      const [first = statement] = elements;
      const ends = elements.filter((_, index) => index === 0 || index === elements.length - 1);
      return item('pipeline', ends.map(nameOf).join(' → '), first, {
        children: elements.flatMap(ofElement),
      });
    }
  }
}

export function outline(analysis: TextAnalysis): OutlineItem[] {
  const showValue = constantShower(analysis);
  return analysis.syntax.statements.flatMap((statement) => ofStatement(analysis.text, statement, showValue));
}
