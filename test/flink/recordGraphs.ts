/** Records test/fixtures/graphs: `npm run fixtures:graphs`. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { fixture } from '../support/paths.ts';
import { askForGraphs } from './graphs.ts';
import { TESTED_VERSIONS } from './host.ts';

for (const version of TESTED_VERSIONS)
  for (const { name, graph, plan } of await askForGraphs(version)) {
    const folder = fixture('graphs', `${name}-${version}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/report.json`, `${JSON.stringify(graph)}\n`);
    if (plan) writeFileSync(`${folder}/rest-plan.json`, `${JSON.stringify({ plan })}\n`);
  }
