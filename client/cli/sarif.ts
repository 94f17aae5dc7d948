/** `sluice check --format sarif`: SARIF 2.1.0, with the properties that GitHub's code scanning requires. */
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation, Log, ReportingDescriptor, Result } from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import type { Severity } from '../../server/findings/finding.ts';
import { ruleOf } from '../../server/rules/index.ts';
import { UNREADABLE, type Diagnostic } from './checked.ts';
import { fromRepository } from './repository.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub takes no longer description. */
const LONGEST_DESCRIPTION = 1024;

/** Single braces would be placeholders for a message's arguments. */
const doubled = (text: string) => text.replace(/[{}]/g, '$&$&');

/** Square brackets could start a link. */
const plain = (text: string) => ({ text: doubled(text).replace(/[\\[\]]/g, '\\$&') });

const levelOf = (severity: Severity) => (severity === 'error' || severity === 'warning' ? severity : 'note');

function describe(id: string): ReportingDescriptor {
  const { summary, explanation, severity } = ruleOf(id) ?? UNREADABLE;
  // Its links lead to pages of the manual, which are not beside the report.
  const help = explanation.replace(/\[([^\]]*)\]\((?!https:)[^)]*\)/g, '$1');
  const whole = plain(help.replace(/\s+/g, ' ')).text;
  const sentences =
    whole.length > LONGEST_DESCRIPTION ? whole.lastIndexOf('. ', LONGEST_DESCRIPTION - 1) + 1 : undefined;
  return {
    id,
    shortDescription: plain(summary),
    fullDescription: { text: whole.slice(0, sentences) },
    help: { ...plain(help), markdown: doubled(help) },
    defaultConfiguration: { level: levelOf(severity) },
  };
}

function artifactOf(file: string): ArtifactLocation {
  const encoded = (path: string) => path.split('/').map(encodeURIComponent).join('/');
  const inner = fromRepository(file);
  if (inner !== undefined) return { uri: encoded(inner), uriBaseId: '%SRCROOT%' };
  // A browser's URL may have these characters in its path, but a URI may not.
  return { uri: pathToFileURL(file).href.replace(/[[\]|^]/g, encodeURIComponent) };
}

export function sarifLog(diagnostics: Diagnostic[]): Log {
  const codes = [...new Set(diagnostics.map(({ code }) => code))];
  const artifacts = new Map([...new Set(diagnostics.map(({ file }) => file))].map((file) => [file, artifactOf(file)]));
  const results = diagnostics.map((diagnostic): Result => {
    const { file, code, severity, message, related } = diagnostic;
    const located = ({ line, column, endLine, endColumn }: (typeof related)[number]) => ({
      physicalLocation: {
        artifactLocation: artifacts.get(file),
        region: { startLine: line, startColumn: column, endLine, endColumn },
      },
    });
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: levelOf(severity),
      message: plain(message),
      locations: [located(diagnostic)],
      relatedLocations: related.map((other, id) => ({ id, message: plain(other.message), ...located(other) })),
    };
  });
  const driver = { name: 'Sluice', version: manifest.version, rules: codes.map(describe) };
  const newlineSequences = ['\r\n', '\n', '\r'];
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', newlineSequences, results }],
  };
}
