/** Serves recorded answers of Flink's REST API on loopback. */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { readFixture } from './paths.ts';

export const SECRET = 'do-not-import-me';

export const status =
  (code: number, headers = {}, body = ''): RequestListener =>
  (_, response) =>
    void response.writeHead(code, headers).end(body);

export async function startMockCluster(folders: string[], authorization?: string) {
  const jobs = folders.map((folder) => JSON.parse(readFixture('plans', folder, 'rest-job.json')) as { jid: string });
  /** By path, else under `*`. A string is sent as it is, a function answers by itself, and `null` is never answered. */
  const answers: Record<string, unknown> = {
    '/jobs/overview': { jobs },
    ...Object.fromEntries(jobs.map((job) => [`/jobs/${job.jid}`, job])),
    '/config': { 'flink-version': '2.2.0', features: { 'web-submit': true, 'web-history': false } },
    '/taskmanagers': { taskmanagers: [{ slotsNumber: 4 }, { slotsNumber: 4 }, { slotsNumber: 4 }] },
    '/jobmanager/config': Object.entries({
      'taskmanager.load-balance.mode': 'SLOTS',
      'parallelism.default': '17',
      's3.secret-key': SECRET,
      'taskmanager.env.DB_URL': SECRET,
      'jobmanager.scheduler': SECRET,
    }).map(([key, value]) => ({ key, value })),
  };
  const requests: IncomingMessage[] = [];
  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    requests.push(request);
    const { url = '', headers } = request;
    const path = url.split('?')[0]!;
    const answer = path in answers ? answers[path] : answers['*'];
    if (authorization && headers.authorization !== authorization) response.writeHead(401).end();
    else if (answer === undefined) response.writeHead(404).end(JSON.stringify({ errors: [`Not found: ${url}`] }));
    else if (typeof answer === 'function') (answer as RequestListener)(request, response);
    else if (answer !== null) response.end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    jobIds: jobs.map(({ jid }) => jid),
    answers,
    requests,
    stop: () => void server.close().closeAllConnections(),
  };
}

export type MockCluster = Awaited<ReturnType<typeof startMockCluster>>;

/**
 * The address of a server on loopback under a host that Sluice does not take for this machine. The system connects
 * 0.0.0.0 to loopback, and looks nothing up for it.
 */
export const asOtherHost = (url: string) => url.replace('127.0.0.1', '0.0.0.0');
