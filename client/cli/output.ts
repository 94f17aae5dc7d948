/** What happens when standard output takes no more. */
import { fstatSync, writeFileSync } from 'node:fs';
import { systemReason } from '../systemErrors.ts';
import { UsageError } from '../../server/service.ts';
import { reportUsageError } from './usage.ts';

export function guardOutput(): void {
  const { stdout, stderr } = process;
  // Node writes to a file once, and does not notice when a full disk takes only a part.
  if (fstatSync(stdout.fd).isFile())
    stdout._write = (chunk: Buffer, _encoding, done) => {
      try {
        writeFileSync(stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (error.code !== 'EPIPE')
      reportUsageError(new UsageError(`cannot write to standard output: ${systemReason(error) ?? error.message}`));
    process.exit();
  });
  // There is nowhere left to say so, and the exit status still tells how the command went.
  stderr.on('error', () => {});
}
