/** Reads a plan from the text of a file. */
import { ImportError, readPlan, type ImportedJob } from '../../server/service.ts';
import { cannot } from './files.ts';

/** Throws `ImportError` for a file that is meant as a plan. Any other may hold one far down, as a log does. */
export function planIn(path: string, text: string, isMeantAsPlan = true): ImportedJob {
  try {
    return readPlan(text);
  } catch (error) {
    if (isMeantAsPlan || !(error instanceof ImportError)) throw error;
    throw cannot('read', path, `it is not a .sluice file, a plan or a jar. ${error.message}`);
  }
}
