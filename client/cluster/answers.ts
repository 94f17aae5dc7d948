/** What a cluster says about itself, as far as both import and submit read it. */
import * as v from 'valibot';

const Flag = v.optional(v.boolean());

export const Dashboard = v.object({
  'flink-version': v.string(),
  features: v.optional(v.object({ 'web-submit': Flag, 'web-history': Flag }), {}),
});

export const Entries = v.array(v.object({ key: v.string(), value: v.nullish(v.string(), '') }));

export const Environment = v.object({
  jvm: v.object({ version: v.string() }),
  classpath: v.optional(v.array(v.string()), []),
});
