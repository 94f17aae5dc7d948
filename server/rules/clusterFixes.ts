/** Where findings about the cluster point, and the fixes that they share. */
import type { Fix, Span } from '../../grammar/syntax.ts';
import { optionNode } from '../compile/program.ts';
import { setConfig, setJobOptions } from '../edits.ts';
import { isClusterKey } from '../flink/clusterKeys.ts';
import type { ConfigKey } from '../flink/configOptions.ts';
import { spanOf, type Planned } from './rule.ts';

/** The first of `places` that the file has, else its first operator. */
export function clusterSpan({ program, plan }: Planned, ...places: (ConfigKey | 'taskManagers')[]): Span {
  const spans = places.map((place) => {
    if (place === 'taskManagers') return program.header && optionNode(program.header.node, place);
    const entry = program.configSources[place]?.entry;
    return entry && { start: entry.keySpan.start, end: entry.valueSpan.end };
  });
  return spans.find(Boolean) ?? spanOf(program, plan.streamGraph.nodes[0]!);
}

export function setTaskManagers({ text, syntax }: Planned, taskManagers: number): Fix {
  return { title: `Set taskManagers to ${taskManagers}`, edits: setJobOptions(text, syntax, { taskManagers }) };
}

/** Whether a value from outside the file would win over one written in it. */
export function isSetOutside({ program }: Planned, key: ConfigKey): boolean {
  const source = program.configSources[key];
  return source?.origin === 'set' || (source?.origin === 'cluster' && isClusterKey(key));
}

/** No fix if one of the keys is set outside the file, where an edit would not reach it. */
export function setKeys(context: Planned, title: string, values: Partial<Record<ConfigKey, string | number>>): Fix[] {
  if (Object.keys(values).some((key) => isSetOutside(context, key as ConfigKey))) return [];
  return [{ title, edits: setConfig(context.text, context.syntax, values) }];
}
