import type { Source } from '../../analysis/source.ts';
import type { Finding } from '../../findings/finding.ts';
import type { SettingFault } from '../../job/setting.ts';
import type { Surroundings } from '../../job/settings.ts';
import { code } from '../../text/wording.ts';
import { adviceFor } from './advice.ts';
import { whatIsLacking, type ImportFormat } from './formats.ts';
import type { ImportedJob } from './importedJob.ts';
import { jobOf, publicOutlineOf } from './realJob.ts';

/** A plan, a jar or a cluster's job. It has no text, so nothing in it has a place. */
export interface RealSource extends Source {
  readonly format: ImportFormat;
  /** One paragraph on what its format does not show. */
  readonly lacks: string;
  /** What else could not be read or had to be inferred, in sentences. */
  readonly notes: readonly string[];
}

function invalidConfig({ message, setting, part, meant }: SettingFault): Finding {
  return {
    code: 'invalid-config',
    severity: 'error',
    message: meant === undefined ? message : `${message} Did you mean ${code(meant)}?`,
    subject: setting ? { type: 'setting', key: setting.key, part } : { type: 'job' },
    stopsCompiling: true,
  };
}

const unsupportedVersion = (message: string): Finding => ({
  code: 'unsupported-version',
  severity: 'warning',
  message,
  subject: { type: 'job', aspect: 'version' },
});

/** `uri` must hold no secret. */
export function realSource(imported: ImportedJob, uri = '', surroundings: Surroundings = {}): RealSource {
  const outline = publicOutlineOf(imported);
  const { format, notes } = outline.job;
  const { job, faults, unsupported } = jobOf(outline, surroundings);
  const findings = [...(unsupported ? [unsupportedVersion(unsupported)] : []), ...faults.map(invalidConfig)];
  return {
    uri,
    job,
    format,
    lacks: whatIsLacking(format),
    notes,
    complete: !faults.length,
    findings: () => findings,
    locate: () => undefined,
    write: (changes) => adviceFor(job, changes),
    silences: () => false,
  };
}

export const isRealSource = (source: Source): source is RealSource => 'lacks' in source;
