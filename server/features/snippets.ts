/** Snippets, in the protocol's syntax. Each is offered only where it compiles, and brings names that are still free. */
import type { Program } from '../sources/sluice/compile/program.ts';
import { DEFAULT_VERSION, SUPPORTED_VERSIONS } from '../job/versions.ts';
import type { Suggestion } from './suggestion.ts';

const snippet = (label: string, detail: string, ...lines: string[]): Suggestion => ({
  label,
  // With the whole label, `config {` would still match, and Enter after it would insert the snippet.
  filter: label.split(' ')[0],
  kind: 'snippet',
  detail,
  insert: lines.join('\n'),
});

function freeName({ definitions }: Program, wanted: string): string {
  let name = wanted;
  for (let number = 2; definitions.has(name); number++) name = wanted + number;
  return name;
}

export function jobSnippet(): Suggestion {
  const versions = new Set([DEFAULT_VERSION, ...SUPPORTED_VERSIONS.toReversed()]);
  return snippet('job "…" (…)', 'A job line', `job "\${1:Name}" (flink: "\${2|${[...versions].join()}|}")`);
}

export const CONFIG_SNIPPETS = [
  snippet(
    'config { … }',
    'Parallelism and slots',
    'config {',
    '\tparallelism.default: ${1:4}',
    '\ttaskmanager.numberOfTaskSlots: ${2:4}',
    '}',
  ),
  snippet(
    'batch',
    'A batch job with fixed parallelism',
    'config {',
    '\texecution.runtime-mode: BATCH',
    '\tjobmanager.scheduler: Default',
    '\tparallelism.default: ${1:4}',
    '}',
  ),
];

/** `streams` are those that a `connect` can read here, the latest last. */
export function pipelineSnippets(program: Program, streams: string[]): Suggestion[] {
  const free = (name: string) => freeName(program, name);
  const pipeline = snippet(
    'pipeline',
    'From Kafka through an operator to a sink',
    `source \${1:${free('events')}} (kafka, topic: "$1", uid: "$1")`,
    `\t|> map \${2:${free('parse')}}`,
    `\t|> sink \${3:${free('out')}} (\${4|print,discard,file,kafka|})`,
  );
  if (streams.length < 2) return [pipeline];
  const [left, right] = streams.slice(-2);
  return [
    pipeline,
    snippet(
      'join',
      'Two keyed streams into one process function',
      `connect(\${1:${left}} |> keyBy(\${3:id}), \${2:${right}} |> keyBy($3))`,
      `\t|> process \${4:${free('joined')}} (uid: "$4")`,
    ),
    snippet(
      'broadcastState',
      'A keyed stream with rules that every subtask holds',
      `connect(\${1:${left}} |> keyBy(\${2:id}), \${3:${right}} |> broadcast (state: \`\${4:RULES}\`))`,
      `\t|> process \${5:${free('apply')}} (uid: "$5")`,
    ),
  ];
}

/** Stands after a `|>`. `separator` leads to the second step. */
export function keyedWindowSnippet(program: Program, separator: string): Suggestion {
  const window = `window \${2:${freeName(program, 'totals')}} (tumbling, size: \${3:1m}, uid: "$2")`;
  return snippet('keyedWindow', 'A tumbling window per key', `keyBy(\${1:id})${separator}|> ${window}`);
}
