/** The formats of `sluice check`. */
import { SEVERITIES } from '../../server/findings/finding.ts';
import { count, listed } from '../../server/text/wording.ts';
import { countOf, diagnosticsOf, type Checked } from './checked.ts';
import { printable, printableJson } from '../../server/text/printable.ts';
import { findingsText } from './findingsText.ts';
import { fromRepository } from './repository.ts';
import { sarifLog } from './sarif.ts';

function text(files: Checked[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const amount = countOf(files, severity);
    return amount ? [count(amount, severity, severity === 'info' ? 'infos' : undefined)] : [];
  });
  const findings = files.map((file) => findingsText(file.path, file)).join('');
  return `${findings}${listed(counts) || 'No findings'} in ${count(files.length, 'file')}.\n`;
}

function json(files: Checked[]): string {
  const summary = { files: files.length, errors: countOf(files, 'error'), warnings: countOf(files, 'warning') };
  return `${printableJson({ summary, diagnostics: diagnosticsOf(files) })}\n`;
}

function github(files: Checked[]): string {
  const escape = (value: string | number, special: RegExp) =>
    printable(String(value).replace(special, encodeURIComponent));
  const paths = new Map(files.map(({ path }) => [path, fromRepository(path) ?? path]));
  return diagnosticsOf(files)
    .map(({ file, code, severity, message, line, column, endLine, endColumn }) => {
      // GitHub takes columns only within one line.
      const columns = line === endLine ? { col: column, endColumn } : {};
      const properties = Object.entries({
        file: paths.get(file)!,
        line,
        endLine,
        ...columns,
        title: code,
      });
      const level = severity === 'error' || severity === 'warning' ? severity : 'notice';
      return `::${level} ${properties.map(([key, value]) => `${key}=${escape(value, /[%\r\n:,]/g)}`).join()}::${escape(message, /[%\r\n]/g)}\n`;
    })
    .join('');
}

const sarif = (files: Checked[]) => `${printableJson(sarifLog(diagnosticsOf(files)), 2)}\n`;

export const REPORTS = { text, json, sarif, github };
