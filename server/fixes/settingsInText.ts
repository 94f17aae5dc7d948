/** TRANSITION: use settings.ts. */
import type { Fix, Span } from '../../grammar/syntax.ts';
import { optionNode } from '../sources/sluice/compile/program.ts';
import { setConfig } from '../sources/sluice/configEdits.ts';
import { setJobOptions } from '../sources/sluice/edits.ts';
import { isClusterKey } from '../job/clusterKeys.ts';
import type { ConfigKey } from '../job/configOptions.ts';
import { spanOf, type PlannedText } from '../sources/sluice/textRule.ts';

/** The first of `places` that the file has, else its first operator. */
export function clusterSpan({ program, plan }: PlannedText, ...places: (ConfigKey | 'taskManagers')[]): Span {
  const spans = places.map((place) => {
    if (place === 'taskManagers') return program.header && optionNode(program.header.node, place);
    const entry = program.configSources[place]?.entry;
    return entry && { start: entry.keySpan.start, end: entry.valueSpan.end };
  });
  return spans.find(Boolean) ?? spanOf(program, plan.streamGraph.nodes[0]!);
}

export function setTaskManagers({ text, syntax }: PlannedText, taskManagers: number): Fix {
  return { title: `Set taskManagers to ${taskManagers}`, edits: setJobOptions(text, syntax, { taskManagers }) };
}

/** Whether a value from outside the file would win over one written in it. */
export function isSetOutside({ program }: PlannedText, key: ConfigKey): boolean {
  const source = program.configSources[key];
  return source?.origin === 'override' || (source?.origin === 'cluster' && isClusterKey(key));
}

/** No fix if one of the keys is set outside the file, where an edit would not reach it. */
export function setKeys(
  context: PlannedText,
  title: string,
  values: Partial<Record<ConfigKey, string | number>>,
): Fix[] {
  if (Object.keys(values).some((key) => isSetOutside(context, key as ConfigKey))) return [];
  return [{ title, edits: setConfig(context.text, context.syntax, values) }];
}
