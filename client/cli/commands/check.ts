import { InvalidArgumentError, Option, type Command } from 'commander';
import { count } from '../../../server/text/wording.ts';
import { checked, countOf, reportWillNotRun, unreadable, type Checked } from '../checked.ts';
import { REPORTS } from '../reports.ts';
import { Sources, withSources, type GivenFlags } from '../sourceArguments.ts';
import { errorText, fail } from '../usage.ts';

interface Flags extends GivenFlags {
  format: keyof typeof REPORTS;
  maxWarnings?: number;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It takes a whole number.');
  return Number(text);
}

async function check(operands: string[], flags: Flags): Promise<void> {
  const files: Checked[] = [];
  const failing: Checked[] = [];
  await new Sources(operands, flags).forEach(
    (source) => {
      const file = checked(source);
      files.push(file);
      if (!source.passes) failing.push(file);
    },
    (source, { message }) => {
      // In a terminal, the message on standard error is enough.
      if (flags.format !== 'text') files.push(unreadable(source, errorText(message)));
    },
  );
  if (files.length) process.stdout.write(REPORTS[flags.format](files));
  for (const file of failing) if (file.answer && !countOf([file], 'error')) reportWillNotRun(file.path, file.answer);
  const warnings = countOf(files, 'warning');
  const isTooMany = warnings > (flags.maxWarnings ?? Infinity);
  if (isTooMany)
    process.stderr.write(`sluice: ${count(warnings, 'warning')}, and --max-warnings is ${flags.maxWarnings}\n`);
  if (isTooMany || failing.length) fail();
}

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('report what Flink would reject, ignore or run badly')
    .addOption(new Option('--format <format>', 'how to report').choices(Object.keys(REPORTS)).default('text'))
    .option('--max-warnings <count>', 'fail when there are more warnings than this', wholeNumber);
  withSources(command).action(check);
}
