import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { isPlanned } from '../analysis/analyze.ts';
import { placeOf, type Call, type Program } from '../sources/sluice/compile/program.ts';
import { SEVERITIES } from '../findings/finding.ts';
import { SPELLINGS } from '../job/configKeys.ts';
import type { Job } from '../job/job.ts';
import type { Setting } from '../job/setting.ts';
import { compareJobs } from '../restore/compareJobs.ts';
import type { Origin, PanelFinding, Snapshot } from './protocol.ts';

/** A name for each call that outlives edits elsewhere: its own, else its kind and place among the like. */
export function nameSteps({ calls }: Program): Map<Call, string> {
  const seen = new Map<string, number>();
  return new Map(
    calls.map((call) => {
      const { node } = call;
      const name = node.type === 'reference' ? 'reference' : (node.name ?? node.kind).text;
      const earlier = seen.get(name) ?? 0;
      seen.set(name, earlier + 1);
      return [call, `${name}~${earlier}`];
    }),
  );
}

function originOf(call: Call, step: string): Origin {
  const { start, end } = placeOf(call);
  const detail = call.type === 'step' ? call.fields.join(', ') || call.variant : undefined;
  return { step, start: call.node.start, end: call.node.end, name: { start, end }, detail };
}

function changesSince(baseline: TextAnalysis | undefined, analysis: TextAnalysis): Snapshot['changes'] {
  if (!isPlanned(baseline) || !isPlanned(analysis) || !baseline.complete || !analysis.complete) return undefined;
  if (baseline.text === analysis.text) return undefined;
  const report = compareJobs(baseline, analysis);
  const isSame = [...report.operators, ...report.tasks].every(({ status }) => status === 'same');
  return isSame && report.restore !== 'fails' ? undefined : report;
}

/** A snapshot ends up in exported files, and a key that the model does not read may hold a secret. */
function withoutPrivateSettings(job: Job): Job {
  const isRead = ({ key }: Setting) =>
    SPELLINGS.some(
      ({ spelling, option }) => key === spelling || (option.type === 'overrides' && key.startsWith(`${spelling}.`)),
    );
  return { ...job, settings: job.settings.filter(isRead), settingsInForce: job.settingsInForce.filter(isRead) };
}

export function snapshotOf(analysis: TextAnalysis, baseline?: TextAnalysis): Snapshot {
  const { program, plan, complete, findings } = analysis;
  const names = nameSteps(program);
  const shown = findings.flatMap(({ code, severity, message, place: { start, end } }): PanelFinding[] =>
    severity === 'hint' ? [] : [{ code, severity, message, span: { start, end } }],
  );
  return {
    job: plan && withoutPrivateSettings(plan.job),
    origins: plan ? program.callOf.map((call) => originOf(call, names.get(call)!)) : [],
    complete,
    changes: changesSince(baseline, analysis),
    findings: shown.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
  };
}
