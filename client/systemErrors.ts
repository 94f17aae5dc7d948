import { getSystemErrorMap } from 'node:util';

/** What the system says of a failed operation, such as "no space left on device". Unset for any other error. */
export function systemReason(error: unknown): string | undefined {
  const { errno = 0, keptAt } = (error ?? {}) as { errno?: number; keptAt?: string };
  const reason = getSystemErrorMap().get(errno)?.[1];
  return reason && keptAt ? `${reason}; what it held is kept in ${keptAt}` : reason;
}

/** For a failure that nothing expected, as when the folder for temporary files is full. */
export function systemMessage(error: unknown): string | undefined {
  const reason = systemReason(error);
  if (!reason) return undefined;
  const { syscall = 'use', path = 'a file' } = error as NodeJS.ErrnoException;
  return `cannot ${syscall.startsWith('mkd') ? 'create' : syscall} ${path}: ${reason}`;
}
