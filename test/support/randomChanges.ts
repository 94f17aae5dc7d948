/** Seeded changes of every kind, and other ways to write the jobs of `randomJob`. */
import type { Change, NewValues } from '../../server/job/change.ts';
import type { Job, Operator, Partitioner } from '../../server/job/job.ts';
import type { Dice } from './randomJobs.ts';

const PARTITIONERS: Partitioner[] = [
  'FORWARD',
  'REBALANCE',
  'RESCALE',
  'SHUFFLE',
  'BROADCAST',
  'GLOBAL',
  'HASH',
  'HASH',
  'CUSTOM',
];

const SETTINGS: Record<string, string[]> = {
  'parallelism.default': ['1', '6'],
  'pipeline.max-parallelism': ['720'],
  'pipeline.operator-chaining': ['true', 'false'],
  'pipeline.operator-chaining.enabled': ['true', 'false'],
  'execution.state-recovery.from-local': ['true', 'false'],
  'state.backend.local-recovery': ['false'],
  'execution.checkpointing.interval': ['1 min'],
  'taskmanager.numberOfTaskSlots': ['2', '16'],
  'pipeline.name': ['a: b', '# no comment', 'x // y', '{', "it's", '"', '[1, 2]', '', 'é'],
};

function randomValues(dice: Dice): NewValues {
  const choices: NewValues[] = [
    { parallelism: dice.pick(1, 5, null, null) },
    { maxParallelism: dice.pick(1, 720, null) },
    { uid: dice.pick('u', 'a "b" \\', null, null) },
    { uidHash: dice.pick('0123456789abcdef'.repeat(2), null) },
    { slotSharingGroup: dice.pick('g', null) },
    { coLocationGroup: dice.pick('c', null) },
    { chaining: dice.pick('head', 'never', null) },
  ];
  return choices.filter(() => dice.chance(40)).reduce((all, one) => ({ ...all, ...one }), {});
}

/** For an operator that can take it, where the job has one. */
function randomTimeChange(operators: Operator[], dice: Dice): Change[] {
  const able = operators.flatMap(({ call, kind, connector }): Change[] => {
    if (kind.startsWith('window')) return [{ type: 'processingTime', call }];
    if (kind !== 'source' && kind !== 'watermarks') return [];
    const ofKafka: Change[] = [
      { type: 'watermarks', call, secondsBehind: 5 },
      { type: 'partitions', call, topics: ['b', '1', 'a-"c"'].map((topic) => ({ topic, partitions: 2 })) },
    ];
    return [{ type: 'idleness', call, seconds: dice.pick(60, 90) }, ...(connector === 'kafka' ? ofKafka : [])];
  });
  if (!able.length) return [];
  // The kind comes first, or idleness, which every source can take, would crowd out the others.
  const kind = dice.pick(...new Set(able.map(({ type }) => type)));
  return [dice.pick(...able.filter(({ type }) => type === kind))];
}

function randomChange({ transformations }: Job, dice: Dice): Change[] {
  const operators = transformations.filter((t) => t.type === 'operator').filter(({ role }) => role !== 'tagger');
  const exchanges = transformations.filter((t) => t.type === 'partition' && !t.generated);
  const { call, role, inputs } = dice.pick(...operators);
  const exchange = exchanges.length ? dice.pick(...exchanges).call : undefined;
  const partitioner = dice.pick(...PARTITIONERS);
  const [key, values] = dice.pick(...Object.entries(SETTINGS));
  const ofSetting: Change[] = [{ type: 'setting', key, value: dice.chance(35) ? null : dice.pick(...values) }];
  const ofValues: Change[] = [{ type: 'operator', call, role, set: randomValues(dice) }];
  return dice.pick<Change[]>(
    ofValues,
    ofValues,
    role === 'source' ? [{ type: 'operator', call, set: { bounded: dice.chance(50) } }] : ofValues,
    inputs.length ? [{ type: 'addExchange', call, input: dice.below(inputs.length), partitioner }] : [],
    exchange === undefined ? [] : [{ type: 'replaceExchange', call: exchange, partitioner }],
    exchange === undefined ? [] : [{ type: 'removeExchange', call: exchange }],
    exchange === undefined ? [] : [{ type: 'removeExchangeMode', call: exchange }],
    randomTimeChange(operators, dice),
    randomTimeChange(operators, dice),
    randomTimeChange(operators, dice),
    randomTimeChange(operators, dice),
    ofSetting,
    ofSetting,
    [{ type: 'taskManagers', count: dice.pick(1, 7, null) }],
  );
}

export function randomChanges(job: Job, dice: Dice): Change[] {
  return Array.from({ length: 1 + dice.below(5) }, () => randomChange(job, dice)).flat();
}

/** The same job, written another way: on other lines, with nested or repeated keys, with Windows line ends. */
export function restyled(text: string, dice: Dice): string {
  const styles: ((before: string) => string)[] = [
    (before) => before.replace(/^ {2}(\w+)\.(.*)$/gm, '  $1:\n    $2'),
    (before) =>
      before.replace('config {\n', 'config { pipeline.operator-chaining.enabled: true, pipeline.name: a }\n$&'),
    (before) => before.replace('config {\n', '$&  pipeline.operator-chaining: true # why\n'),
    (before) =>
      before.replace(
        /(?<=\|> \w+ \w+ \()[^()]*(?=\)$)/gm,
        (list) => `\n    ${list.replaceAll(', ', ',\n    ')}${dice.pick('', ',')}\n  `,
      ),
    (before) => before.replaceAll('\n  |>', ' |>'),
    (before) => before.replaceAll('\n', '\r\n'),
  ];
  return styles.reduce((written, style) => (dice.chance(30) ? style(written) : written), text);
}
