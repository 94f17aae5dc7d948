/** Seeded `.sluice` jobs of many shapes, without bodies. Every one compiles; Flink rejects some. */

export interface Shape {
  /** Default: by the seed. `batch` is under the default scheduler, `adaptive` under the adaptive batch scheduler. */
  mode?: 'streaming' | 'batch' | 'adaptive';
  /** The most pipelines. */
  size?: number;
  /** Adds a cluster, durations and the keys that only the scheduler reads. */
  cluster?: boolean;
  /** Keeps to what Flink 1.12 has, and so every later version. */
  oldest?: boolean;
}

export class Dice {
  constructor(private state: number) {}

  below(count: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % count;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(...choices: T[]): T {
    return choices[this.below(choices.length)]!;
  }
}

type Options = Record<string, string | number | false>;

const written = (options: Options) =>
  Object.entries(options).flatMap(([key, value]) => (value === false ? [] : [key ? `${key}: ${value}` : `${value}`]));

export const bracketed = (options: Options) => (written(options).length ? ` (${written(options).join(', ')})` : '');

class JobWriter {
  private readonly streams: string[] = [];
  private steps = 0;
  private readonly batch: boolean;
  /** Each job has habits of its own, in percent, so that some are plain and others use one feature everywhere. */
  private readonly habits;
  private readonly widths: number[];
  private readonly exchanges: string[];

  constructor(
    private readonly dice: Dice,
    private readonly shape: Shape & Required<Pick<Shape, 'mode'>>,
  ) {
    this.batch = shape.mode !== 'streaming';
    this.habits = {
      parallelism: dice.pick(0, 15, 40, 90),
      exchange: dice.pick(10, 30, 80),
      join: dice.pick(10, 40, 80),
      group: dice.pick(0, 0, 10, 40),
      coLocation: dice.pick(0, 0, 0, 0, 20),
      uid: dice.pick(0, 30, 100),
      chaining: dice.pick(0, 10, 40),
      maxParallelism: dice.pick(0, 0, 25),
      exchangeMode: shape.mode === 'batch' ? dice.pick(0, 50, 95) : 0,
    };
    this.widths = dice.pick([1, 2], [2, 4, 8], [1, 2, 3, 4, 5], [3, 7, 11, 13], [6, 9, 14, 22]);
    this.exchanges = dice.pick(
      ['rescale'],
      ['rescale', 'rescale', 'rebalance', 'forward'],
      ['rescale', 'rebalance', 'shuffle', 'broadcast', 'global', 'partitionCustom'],
    );
  }

  private sometimes<T>(habit: keyof JobWriter['habits'], ...choices: T[]): T | false {
    return this.dice.chance(this.habits[habit]) && this.dice.pick(...choices);
  }

  private operator(kind: string, own: Options = {}, parallel = true): string {
    const { dice, shape } = this;
    const name = `${kind}${++this.steps}`;
    if (kind !== 'sink') this.streams.push(kind === 'process' && dice.chance(40) ? `${name}.side` : name);
    const options = {
      ...own,
      parallelism: parallel && this.sometimes('parallelism', ...this.widths),
      maxParallelism: parallel && !(shape.oldest && kind === 'sink') && this.sometimes('maxParallelism', 24, 32, 720),
      uid: this.sometimes('uid', `"${name}-é"`),
      slotSharingGroup: this.sometimes('group', '"a"', '"b"', '"default"'),
      coLocationGroup: this.sometimes('coLocation', '"x"', '"y"'),
      chaining: this.sometimes('chaining', 'head', 'never'),
      duration: !!shape.cluster && this.batch && dice.chance(60) && dice.pick('100ms', '2s', '7s', '1m'),
    };
    return `${kind} ${name}${bracketed(options)}`;
  }

  private exchange(): string {
    const mode = { exchange: this.sometimes('exchangeMode', 'pipelined', 'pipelined', 'blocking') };
    const kind = this.dice.pick(...this.exchanges);
    return kind === 'forward' && this.habits.parallelism > 15 ? 'rescale' : kind + bracketed(mode);
  }

  private maybeExchange(stream: string): string {
    return this.dice.chance(this.habits.exchange) ? `${stream} |> ${this.exchange()}` : stream;
  }

  private source(): string {
    const { dice, batch } = this;
    if (dice.chance(15)) return this.operator('source', { legacy: 'true', bounded: batch && 'true' });
    const variant = batch ? 'sequence' : dice.pick('kafka', 'kafka', 'sequence', 'socket');
    return this.operator('source', { '': variant }, variant !== 'socket');
  }

  private head(): string[] {
    const { dice } = this;
    if (!this.streams.length || dice.chance(20)) return [this.source()];
    const earlier = () => dice.pick(...this.streams.slice(dice.pick(0, -3)));
    if (!dice.chance(this.habits.join)) return [earlier()];
    const inputs = (count: number) => Array.from({ length: count }, () => this.maybeExchange(earlier())).join(', ');
    if (dice.chance(55)) return [`union(${inputs(2 + dice.below(3))})`];
    if (dice.chance(60)) return [`connect(${inputs(2)})`, this.operator('process')];
    return [`connect(${inputs(2)})`, 'keyBy(id)', this.operator(dice.pick('process', 'window'))];
  }

  private step(): string[] {
    const { dice } = this;
    const before = [this.habits.exchange, 4].flatMap((percent) => (dice.chance(percent) ? [this.exchange()] : []));
    if (this.exchanges.length > 1 && dice.chance(25))
      return dice.chance(15)
        ? [this.operator('windowAll', {}, false)]
        : ['keyBy(id)', this.operator(dice.pick('reduce', 'window', 'process'))];
    return [...before, this.operator(dice.pick('map', 'flatMap', 'filter', 'process', 'watermarks', 'async'))];
  }

  pipeline(): string {
    const { dice } = this;
    const parts = this.head();
    const steps = dice.below(4);
    for (let step = 0; step < steps; step++) parts.push(...this.step());
    if (!steps || dice.chance(40)) {
      if (dice.chance(this.habits.exchange)) parts.push(this.exchange());
      parts.push(this.operator('sink', { '': dice.pick('print', 'discard', 'file', 'kafka') }));
    }
    return parts.join('\n  |> ');
  }

  preamble(): string[] {
    const { dice, batch } = this;
    const { mode, cluster = false, oldest = false } = this.shape;
    const rarely = (percent: number, ...choices: (string | number)[]) => dice.chance(percent) && dice.pick(...choices);
    const config = written({
      'parallelism.default': rarely(85, ...this.widths),
      'execution.runtime-mode': batch && dice.pick('BATCH', 'BATCH', 'AUTOMATIC'),
      'jobmanager.scheduler': mode === 'batch' && !oldest && 'Default',
      'execution.batch-shuffle-mode': mode === 'batch' && !oldest && rarely(25, 'ALL_EXCHANGES_PIPELINED'),
      'pipeline.operator-chaining': rarely(8, 'false'),
      'pipeline.max-parallelism': rarely(10, 24, 128),
      'pipeline.operator-chaining.chain-operators-with-different-max-parallelism': !oldest && rarely(20, 'false'),
      'pipeline.vertex-name-include-index-prefix': !oldest && rarely(5, 'true'),
      'taskmanager.load-balance.mode': !oldest && rarely(45, 'SLOTS', 'TASKS', 'TASKS', 'MIN_RESOURCES'),
      'taskmanager.numberOfTaskSlots': cluster && dice.pick(1, 2, 3, 4, 8),
      'execution.checkpointing.interval': cluster && !batch && rarely(50, '10 s'),
      'state.backend.local-recovery': cluster && rarely(30, 'true'),
      'jobmanager.execution.failover-strategy': cluster && rarely(15, 'full'),
    });
    return [
      ...(cluster && dice.chance(75) ? [`job "Random" (taskManagers: ${dice.pick(1, 2, 3, 5, 8, 20)})`] : []),
      ...(config.length ? [`config {\n  ${config.join('\n  ')}\n}`] : []),
    ];
  }
}

export function randomJob(seed: number, shape: Shape = {}): string {
  const dice = new Dice(Math.imul(seed, 0x2c1b3c6d));
  const writer = new JobWriter(dice, { ...shape, mode: shape.mode ?? dice.pick('streaming', 'batch') });
  const pipelines = Array.from({ length: 1 + dice.below(shape.size ?? 8) }, () => writer.pipeline());
  return `${[...writer.preamble(), ...pipelines].join('\n\n')}\n`;
}
