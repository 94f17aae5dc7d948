/** The choices that What if offers: those that the job's version has and its mode reads. */
import { clusterOf } from '../../server/flink/cluster.ts';
import { CONFIG_OPTIONS, setting, type ConfigKey, type ConfigOption } from '../../server/job/configOptions.ts';
import type { Plan } from '../../server/flink/plan.ts';
import type { StreamGraph } from '../../server/flink/streamGraph.ts';
import { VERSIONS } from '../../server/job/versions.ts';

export interface Strategy {
  key: ConfigKey;
  label: string;
  choices: readonly (string | boolean)[];
  /** An older key that this one takes the place of, and that is removed when this one is set. */
  supersedes?: ConfigKey;
  /** What is in force, whether it is written or not. */
  valueIn(plan: Plan): unknown;
}

const OFFERED: (Pick<Strategy, 'key' | 'label'> & Partial<Strategy> & { only?: StreamGraph['mode'] })[] = [
  {
    key: 'taskmanager.load-balance.mode',
    label: 'Load balance',
    supersedes: 'cluster.evenly-spread-out-slots',
    valueIn: ({ job }) => clusterOf(job).loadBalanceMode,
  },
  { key: 'cluster.evenly-spread-out-slots', label: 'Spread out slots' },
  { key: 'jobmanager.scheduler.scheduling-strategy', label: 'Scheduling' },
  { key: 'jobmanager.execution.failover-strategy', label: 'Failover' },
  { key: 'execution.state-recovery.from-local', label: 'Local recovery', only: 'streaming' },
  { key: 'execution.runtime-mode', label: 'Runtime mode' },
  { key: 'execution.batch-shuffle-mode', label: 'Batch shuffle', only: 'batch' },
  {
    key: 'jobmanager.scheduler',
    label: 'Scheduler',
    only: 'batch',
    choices: ['AdaptiveBatch', 'Default'],
    valueIn: ({ job }) => job.config['jobmanager.scheduler'] ?? 'AdaptiveBatch',
  },
];

export function strategiesToTry({ job: { version }, streamGraph }: Plan): Strategy[] {
  return OFFERED.flatMap(
    ({ key, label, only, supersedes, choices: wanted, valueIn = ({ job }) => setting(job.config, key) }) => {
      const option: ConfigOption = CONFIG_OPTIONS[key];
      const known = option.type === 'choice' ? (option.choicesIn?.(version) ?? option.choices) : [false, true];
      const choices = known.filter((choice) => wanted?.includes(choice) ?? true);
      const applies = (only ?? streamGraph.mode) === streamGraph.mode && option.versions?.includes(version) !== false;
      const isSuperseded = key === 'cluster.evenly-spread-out-slots' && VERSIONS[version].loadBalanceModes.length > 1;
      return applies && !isSuperseded && choices.length > 1 ? [{ key, label, choices, supersedes, valueIn }] : [];
    },
  );
}

/** Whether it chooses a strategy that the bar would not offer for this job. */
export function isOutOfPlace(plan: Plan, { key, value }: { key: string; value: string | null }): boolean {
  if (value === null || !OFFERED.some((strategy) => strategy.key === key)) return false;
  return !strategiesToTry(plan).some(
    (strategy) => strategy.key === key && strategy.choices.map(String).includes(value),
  );
}
