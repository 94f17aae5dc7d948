/** Bad usage or an unreadable input: the command line prints the message without a stack trace. */
export class UsageError extends Error {}
