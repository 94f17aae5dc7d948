/** Which Maven artifacts stand for each Flink version, and where their Java APIs differ. */
import { plainRelease, type FlinkVersion } from '../../job/versions.ts';
import { listed } from '../../text/wording.ts';

export interface Release {
  version: FlinkVersion;
  /** As in Maven: `2.2.1`. */
  flink: string;
  kafka: string;
  /** `SourceFunction` is not yet in a `legacy` package, joins give a plain `DataStream`, operators start a chain. */
  api1: boolean;
}

const RELEASES: Partial<Record<FlinkVersion, Omit<Release, 'version'>>> = {
  '1.20': { flink: '1.20.5', kafka: '3.4.0-1.20', api1: true },
  '2.0': { flink: '2.0.0', kafka: '4.0.1-2.0', api1: false },
  '2.1': { flink: '2.1.3', kafka: '5.0.0-2.1', api1: false },
  '2.2': { flink: '2.2.1', kafka: '5.0.0-2.2', api1: false },
};

/** Oldest first. Sluice analyses older versions too. */
export const RUNNABLE_VERSIONS = Object.keys(RELEASES) as FlinkVersion[];

/** Sluice cannot write or run Java for this version. The message is for the user. */
export class UnsupportedRelease extends Error {}

/** `asked` is what the user wrote. A full release such as `1.20.1` is taken as it is. */
export function releaseOf(version: FlinkVersion, asked = ''): Release {
  const known = RELEASES[version];
  if (!known)
    throw new UnsupportedRelease(
      `Export, run and verify work with Flink ${listed(RUNNABLE_VERSIONS)}, but this job is for ${version}.`,
    );
  const flink = plainRelease(asked);
  const exact = /^\d+\.\d+\.\d+$/.test(flink) && flink.startsWith(`${version}.`);
  return { version, ...known, ...(exact && { flink }) };
}
