/** The jobs that the tests of typing type. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.ts';

export const EXAMPLES = readdirSync(join(ROOT, 'examples'))
  .filter((name) => name.endsWith('.sluice'))
  .map((name) => ({ name, text: readFileSync(join(ROOT, 'examples', name), 'utf8') }));

/** Its lines end where a list is open, in a word that is, or is part of, a suggestion or another word of the file. */
export const AWKWARD = {
  name: 'awkward.sluice',
  text: `config {
  execution:
    runtime-mode: batch
  jobmanager.scheduler: Default
  pipeline.name: Def
}

const kafkaServers = "k"
const from = kafka

source orders (
  kafka,
  partitions: 20,
  slotSharingGroup: "io-heavy",
  parallelism: 2
)
  |> process join
  |> keyBy(k,
    c)
  |> window
  |> map con (
    slotSharingGroup: "io"
  ) \`\`\`
    order -> ord
  \`\`\`

// sluice-ignore missing-uid
con
  |> rebalance
  |> sink

join.invalid
  |> sink

join.in
  |> sink batch
`,
};

export const LATER_TEXT = 'source later (kafka, partitions: 12)\n  |> sink end `new End()`\n';
