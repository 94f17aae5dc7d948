/** Edits that each show one of Flink's rules for restoring. `npm run fixtures:restores` records what Flink does with them. */
import type { Trial } from './restores.ts';

export interface Chosen extends Trial {
  /** What Flink does, on every version. */
  outcome: 'ok' | 'restore-fails' | 'state-lost';
  /** Sluice's answer, where that must be `unknown` because the files do not say whether a source had finished. */
  isOpen?: boolean;
}

const at = (parallelism: number, job: string) => `config { parallelism.default: ${parallelism} }\n${job}`;

const SOURCE = 'source s (kafka, uid: "s")';

const WIDEN = `${SOURCE} |> map parse (uid: "parse") |> sink out (discard, uid: "out")`;
const widened = (job: string, uid: string) => job.replace('uid: "parse"', `uid: "${uid}", parallelism: 130`);
const APART = WIDEN.replace('|> map', '|> rebalance |> map');

const keyed = (step: string, outcome: Chosen['outcome']): Chosen => ({
  old: `${SOURCE} |> keyBy |> ${step}`,
  new: `${SOURCE} |> keyBy |> ${step.replace('"old"', '"new"')}`,
  outcome,
});

const COMMIT = `${SOURCE} |> operator commit (nonParallel: true, stateful: true, uid: "commit")`;
const COMMIT_AND_SINK = `${COMMIT} |> sink out (discard, uid: "out")`;
const chained = (job: string, chaining: string) => job.replace('uid: "commit"', `uid: "commit", chaining: ${chaining}`);
const rescaled = (job: string, outcome: Chosen['outcome']): Chosen => ({ old: at(1, job), new: at(2, job), outcome });
const NO_UID = `${SOURCE} |> map write |> operator commit (nonParallel: true, stateful: true)`;

const FILES = `${SOURCE} |> sink out (file)`;

const rates = (branch: string) =>
  at(2, `${SOURCE}\nunion(s, source rates (file, uid: "rates")${branch}) |> map use (uid: "use")`);
const TRIM = ' |> map trim (uid: "trim")';
const [ALL, ONE] = [{ rates: 2 }, { rates: 1 }];
const ending = (old: string, next: string, finishing: Trial['finishing'], outcome: Chosen['outcome']): Chosen => ({
  old: rates(old),
  new: rates(next),
  finishing,
  outcome,
  isOpen: true,
});

export const CHOSEN: Record<string, Chosen> = {
  'a stateless step of a stateful task, widened past 128': {
    old: WIDEN,
    new: widened(WIDEN, 'parse'),
    outcome: 'restore-fails',
  },
  'the same with a new uid': { old: WIDEN, new: widened(WIDEN, 'parse-2'), outcome: 'ok' },
  'a step of a stateless task, widened past 128': { old: APART, new: widened(APART, 'parse'), outcome: 'ok' },

  'a new uid for a keyed print sink': keyed('sink out (print, uid: "old")', 'ok'),
  'a new uid for a keyed discarding sink': keyed('sink out (discard, uid: "old")', 'ok'),
  'a new uid for a keyed lambda': keyed('filter some (uid: "old") `value -> true`', 'ok'),
  'a new uid for keyed watermarks': keyed('watermarks marks (uid: "old")', 'ok'),
  'a new uid for a keyed process function that keeps nothing': keyed('process idle (uid: "old")', 'restore-fails'),

  'a non-parallel operator that was chained at parallelism 1': rescaled(COMMIT, 'restore-fails'),
  'the same at the head of its chain': rescaled(chained(COMMIT, 'head'), 'ok'),
  'the same with a sink chained behind it': rescaled(chained(COMMIT_AND_SINK, 'head'), 'restore-fails'),
  'the same chained on neither side': rescaled(chained(COMMIT_AND_SINK, 'never'), 'ok'),
  'the same behind a step that stays at 1': rescaled(COMMIT.replace('|>', '|> map one (parallelism: 1) |>'), 'ok'),
  'the same without a uid': rescaled(NO_UID, 'restore-fails'),
  'the same with its old id as uidHash': {
    old: at(1, NO_UID),
    new: at(2, NO_UID.replace('stateful: true', 'stateful: true, uidHash: "3ff79ffe6624bce45dbd9933af71ebe8"')),
    outcome: 'restore-fails',
  },

  'a uid for a file sink': { old: FILES, new: FILES.replace('file', 'file, uid: "out"'), outcome: 'restore-fails' },
  'the same with the old id of its writer': {
    old: FILES,
    new: FILES.replace('file', 'file, uid: "out", uidHash: "dfd0360a6589006654bcb19c36eef019"'),
    outcome: 'restore-fails',
  },
  'the same with both old ids': {
    old: FILES,
    new: FILES.replace(
      'file',
      'file, uid: "out", uidHash: "dfd0360a6589006654bcb19c36eef019", committerUidHash: "3ff79ffe6624bce45dbd9933af71ebe8"',
    ),
    outcome: 'ok',
  },

  'a step chained to a bounded source that still ran': ending('', TRIM, undefined, 'ok'),
  'a step chained to a source that had finished': ending('', TRIM, ALL, 'restore-fails'),
  'a step chained to a source that had partly finished': ending('', TRIM, ONE, 'restore-fails'),
  'a step in a task of its own behind a finished source': {
    ...ending('', TRIM.replace(')', ', chaining: head)'), ALL, 'ok'),
    isOpen: false,
  },
  'a new task before one that had finished': ending(
    ` |> rebalance${TRIM}`,
    ` |> rebalance |> map first (uid: "first") |> rebalance${TRIM}`,
    ALL,
    'restore-fails',
  ),
  'a rebalance between steps that had finished': ending(TRIM, ` |> rebalance${TRIM}`, ALL, 'ok'),
  'a rebalance between steps that had partly finished': ending(TRIM, ` |> rebalance${TRIM}`, ONE, 'restore-fails'),
  'a rescale between steps that had partly finished': {
    ...ending(TRIM, ` |> rescale${TRIM}`, ONE, 'ok'),
    isOpen: false,
  },
  'a stateless task that had partly finished, widened past 128': ending(
    ` |> rescale${TRIM}`,
    ` |> rescale${TRIM.replace(')', ', parallelism: 130)')}`,
    ONE,
    'restore-fails',
  ),
  'a finished source, removed': {
    ...ending('', '', ALL, 'ok'),
    new: at(2, `${SOURCE} |> rebalance |> map use (uid: "use")`),
  },
  'a bounded source that still ran, removed': {
    ...ending('', '', undefined, 'restore-fails'),
    new: at(2, `${SOURCE} |> rebalance |> map use (uid: "use")`),
  },
  'a new uid for a finished source': {
    ...ending('', '', ALL, 'state-lost'),
    new: rates('').replace('"rates"', '"new"'),
    isOpen: false,
  },
};
