/** Reads a cluster's config.yaml or flink-conf.yaml. */
import { nameOfSpace, ODD_SPACE } from '../../grammar/oddSpaces.ts';
import { readConfigYaml } from '../../grammar/configYaml.ts';
import { LineIndex } from '../../grammar/lines.ts';
import type { Overrides } from '../job/settings.ts';

/** Its settings, or the first thing that is wrong with it. Lines count from 1. */
export function readClusterFile(text: string): { settings: Overrides } | { line: number; message: string } {
  const fault = (offset: number, message: string) => ({
    line: new LineIndex(text).positionAt(offset).line + 1,
    message,
  });
  // Sluice reads such an indent as it looks, but this file is Flink's, which takes it for part of the key.
  const odd = new RegExp(`^[ \\t]*(${ODD_SPACE.source})\\s*[\\w.-]+:`, 'm').exec(text);
  if (odd?.[1])
    return fault(odd.index, `This line is indented with ${nameOfSpace(odd[1])}, which YAML does not take for a space.`);
  const { entries, problems } = readConfigYaml(text);
  const [problem] = problems;
  return problem ? fault(problem.span.start, problem.message) : { settings: entries };
}
