import { InvalidArgumentError, Option, type Command } from 'commander';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { count } from '../../../server/text/wording.ts';
import { analysisOptions, withAnalysisFlags, type AnalysisFlags } from '../analysisFlags.ts';
import { countOf, unreadable, type Checked } from '../checked.ts';
import { expandFolders, readText } from '../files.ts';
import { publicName } from '../loadSource.ts';
import { REPORTS } from '../reports.ts';
import { fail, forEachFile } from '../usage.ts';

interface Flags extends AnalysisFlags {
  format: keyof typeof REPORTS;
  maxWarnings?: number;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It takes a whole number.');
  return Number(text);
}

export function addCheck(program: Command): void {
  withAnalysisFlags(
    program
      .command('check')
      .description('report what Flink would reject, ignore or run badly')
      .argument('<path...>', '.sluice files, folders, patterns, or - for standard input')
      .addOption(new Option('--format <format>', 'how to report').choices(Object.keys(REPORTS)).default('text'))
      .option('--max-warnings <count>', 'fail when there are more warnings than this', wholeNumber),
  ).action((paths: string[], flags: Flags) => {
    const options = analysisOptions(flags);
    const files: Checked[] = [];
    const check = (path: string) => {
      const { text, findings } = analyzeText(readText(path), options);
      // A finding's fixes hold on to the whole analysis.
      files.push({ path, text, findings: findings.map(({ fixes, ...finding }) => finding) });
    };
    forEachFile(expandFolders(paths), check, (path, { message }) => {
      // In a terminal, the message on standard error is enough.
      if (flags.format !== 'text') files.push(unreadable(publicName(path), message));
    });
    if (files.length) process.stdout.write(REPORTS[flags.format](files));
    const warnings = countOf(files, 'warning');
    const isTooMany = warnings > (flags.maxWarnings ?? Infinity);
    if (isTooMany)
      process.stderr.write(`sluice: ${count(warnings, 'warning')}, and --max-warnings is ${flags.maxWarnings}\n`);
    if (isTooMany || countOf(files, 'error')) fail();
  });
}
