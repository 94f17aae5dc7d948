import { maskedUrl, printable, UsageError } from '../../server/service.ts';

/** Exit statuses. */
export const FAILED = 1;
export const BAD_USAGE = 2;

/** A message may repeat an argument, and a cluster's URL in the wrong place may hold a password. */
export const errorText = (message: string) => printable(message.replace(/[a-z]:\/\/[^\s'"]*/gi, maskedUrl));

export function reportUsageError(error: UsageError): void {
  process.stderr.write(`sluice: ${errorText(error.message)}\n`);
  process.exitCode = BAD_USAGE;
}

/** One unreadable file does not keep the others from being handled. */
export function forEachFile(
  paths: string[],
  handle: (path: string) => void,
  onError?: (path: string, error: UsageError) => void,
): void {
  for (const path of paths)
    try {
      handle(path);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      onError?.(path, error);
      reportUsageError(error);
    }
}

/** The job has errors, or a comparison failed. */
export function fail(): void {
  process.exitCode ??= FAILED;
}
