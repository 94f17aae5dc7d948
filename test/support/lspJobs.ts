import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { JOB_VIEW, OPEN_JOB, type JobRef, type LoadState } from '../../server/protocol.ts';
import type { LspClient } from './lspClient.ts';

/** Asks until the answer is the wanted one. */
export async function eventually<T>(ask: () => Promise<T>, isWanted: (answer: T) => boolean, seconds = 20): Promise<T> {
  for (const end = Date.now() + seconds * 1000; ; await delay(25)) {
    const answer = await ask();
    if (isWanted(answer)) return answer;
    assert.ok(Date.now() < end, `the answer stayed ${JSON.stringify(answer)?.slice(0, 500)}`);
  }
}

export async function openJob({ connection }: LspClient, job: JobRef) {
  const { key, load } = await connection.sendRequest(OPEN_JOB, { job });
  const view = async () => (await connection.sendRequest(JOB_VIEW, { key }))!;
  const until = (state: LoadState['state'], seconds?: number) =>
    eventually(view, (answer) => answer.load.state === state, seconds);
  return { key, first: load, view, until };
}

export const reasonOf = ({ load }: { load: LoadState }) => ('reason' in load ? load.reason : '');
