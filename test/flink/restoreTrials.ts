/** Seeded pairs of a job and an edit of it, in the part of the language for which there are probes. */
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { bracketed, Dice } from '../support/randomJobs.ts';
import type { Trial } from '../support/restores.ts';

/** `wide` crosses the default max parallelism of 128, `narrow` small ones that are set, and `ending` has bounded sources. */
export type Theme = 'wide' | 'narrow' | 'ending';

interface Step {
  name: string;
  kind: 'source' | 'map' | 'reduce' | 'sink';
  inputs: string[];
  exchange?: string;
  options: Record<string, string | number | false>;
}

interface Job {
  config: Record<string, number | string>;
  steps: Step[];
}

function textOf({ config, steps }: Job): string {
  const lines = steps.map(({ name, kind, inputs, exchange, options }) => {
    const from = inputs.length > 1 ? `union(${inputs.join(', ')})` : inputs[0];
    return [from, kind === 'reduce' ? 'keyBy' : exchange, `${kind} ${name}${bracketed(options)}`]
      .filter(Boolean)
      .join(' |> ');
  });
  const settings = Object.entries(config).map(([key, value]) => `  ${key}: ${value}\n`);
  return `config {\n${settings.join('')}}\n${lines.join('\n')}\n`;
}

class Author {
  private count = 0;
  private readonly uids: number;

  constructor(
    private readonly dice: Dice,
    private readonly theme: Theme,
  ) {
    this.uids = dice.pick(100, 100, 100, 70);
  }

  private width(): number {
    return this.theme === 'wide' ? this.dice.pick(2, 90, 128, 129, 129, 140) : this.dice.pick(1, 2, 3, 5);
  }

  private exchange = () => this.dice.pick(undefined, undefined, undefined, undefined, 'rebalance', 'rescale');

  private step(kind: Step['kind'], inputs: string[], options: Step['options'] = {}): Step {
    const { dice, theme } = this;
    const name = `${kind}${++this.count}`;
    return {
      name,
      kind,
      inputs,
      exchange: kind === 'source' ? undefined : this.exchange(),
      options: {
        ...options,
        stateful: kind === 'map' && dice.chance(25) && 'true',
        uid: dice.chance(this.uids) && `"${name}"`,
        parallelism: dice.chance(theme === 'wide' ? 8 : 15) && this.width(),
        maxParallelism: theme !== 'wide' && dice.chance(theme === 'narrow' ? 30 : 8) && dice.pick(2, 4, 8),
      },
    };
  }

  private operator(inputs: string[]): Step {
    return this.step(this.dice.pick('map', 'map', 'map', 'reduce'), inputs);
  }

  job(): Job {
    const { dice, theme } = this;
    const variants = theme === 'ending' ? dice.pick(['file', 'kafka'], ['file', 'kafka'], ['file', 'file']) : ['kafka'];
    const steps: Step[] = [];
    const ends = variants.map((variant) => {
      steps.push(this.step('source', [], { '': variant }));
      for (let more = dice.below(4); more > 0; more--) steps.push(this.operator([steps.at(-1)!.name]));
      return steps.at(-1)!.name;
    });
    for (const inputs of dice.chance(60) ? [ends] : ends.map((end) => [end])) {
      steps.push(this.operator(inputs));
      steps.push(this.step('sink', [steps.at(-1)!.name], { '': dice.pick('discard', 'print') }));
    }
    return { config: { 'parallelism.default': dice.pick(1, 2, 2) }, steps };
  }

  finishing({ steps, config }: Job): Trial['finishing'] {
    const [first, second] = steps.filter(({ options }) => options[''] === 'file');
    // One subtask goes on, or there would be no job left to take a savepoint of.
    const canEndPartly = second && (second.options.parallelism || config['parallelism.default']) !== 1;
    return (
      first && {
        [first.name]: this.dice.pick(0, 1, 1, 9, 9),
        ...(canEndPartly && { [second.name]: this.dice.pick(0, 1) }),
      }
    );
  }

  edit(job: Job): void {
    const { dice } = this;
    const step = dice.pick(...job.steps);
    const { options } = step;
    const readFrom = (other: Step, names: string[]) =>
      (other.inputs = other.inputs.flatMap((input) => (input === step.name ? names : input)));
    const edits = {
      widen: () => (options.parallelism = this.width()),
      widenAll: () => (job.config['parallelism.default'] = this.width()),
      limit: () => (options.maxParallelism = !options.maxParallelism && dice.pick(4, 128, 256)),
      chain: () => (options.chaining = !options.chaining && step.kind !== 'source' && 'head'),
      exchange: () =>
        step.inputs.length && (step.exchange = step.exchange ? undefined : dice.pick('rebalance', 'rescale')),
      rename: () => (options.uid = `"${step.name}-2"`),
      ignore: () => (job.config['execution.state-recovery.ignore-unclaimed-state'] = 'true'),
      add: () => {
        if (step.kind === 'sink') return;
        const added = this.operator([step.name]);
        for (const other of job.steps) readFrom(other, [added.name]);
        job.steps.splice(job.steps.indexOf(step) + 1, 0, added);
      },
      toggleState: () => (options.stateful = step.kind === 'map' && !options.stateful && 'true'),
      feed: () => {
        if (step.kind === 'source') return;
        const source = this.step('source', [], { '': 'kafka' });
        step.inputs.push(source.name);
        job.steps.splice(job.steps.indexOf(step), 0, source);
      },
      remove: () => {
        const isOneOfSeveral = job.steps.some(({ inputs }) => inputs.length > 1 && inputs.includes(step.name));
        if (step.kind === 'source' && !isOneOfSeveral) return;
        job.steps = job.steps.filter((other) => other !== step);
        for (const other of job.steps) readFrom(other, step.inputs);
      },
    };
    const often = this.theme === 'ending' ? edits.add : edits.widen;
    dice.pick<() => unknown>(...Object.values(edits), edits.chain, edits.exchange, edits.widen, often, often, often)();
  }
}

const EDITS_OF_EACH_JOB = 5;

/** Flink accepts both jobs of each trial, and they differ. */
export function randomTrials(theme: Theme, seed: number, count: number): Trial[] {
  const dice = new Dice(Math.imul(seed, 0x2c1b3c6d));
  const isValid = (text: string) => analyzeText(text, { rules: [] }).valid;
  const trials: Trial[] = [];
  while (trials.length < count) {
    const author = new Author(dice, theme);
    const job = author.job();
    const [old, finishing] = [textOf(job), author.finishing(job)];
    if (!isValid(old)) continue;
    const texts = new Set([old]);
    while (texts.size <= EDITS_OF_EACH_JOB) {
      const copy = structuredClone(job);
      for (let edits = dice.pick(1, 1, 2, 3); edits > 0; edits--) author.edit(copy);
      if (isValid(textOf(copy))) texts.add(textOf(copy));
    }
    trials.push(...[...texts].slice(1).map((next) => ({ old, new: next, finishing })));
  }
  return trials.slice(0, count);
}
