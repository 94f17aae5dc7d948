/** What a file tells about watermarks and the windows that wait for them. `undefined` is "not known". */
import { STEPS } from '../../grammar/catalogue.ts';
import type { Edit } from '../../grammar/syntax.ts';
import { stepOf, type Program, type StepCall } from '../sources/sluice/compile/program.ts';
import { isLegacy } from '../sources/sluice/compile/transformations.ts';
import { setOptions } from '../sources/sluice/edits.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import { masked } from '../text/javaText.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';
import { connectorOf, isCallChain, javaOf, outerCalls } from './stepFacts.ts';

/** What a source or a `watermarks` step does about time. */
export interface Strategy {
  watermarks?: boolean;
  /** A subtask without records says so, and is then not waited for. */
  idleness?: boolean;
  /** It has a `TimestampAssigner`. */
  timestamps?: boolean;
}

const FLINK_STRATEGY =
  /^(?:[\w.]*WatermarkStrategy\.(?:<.*>)?)?(noWatermarks|forMonotonousTimestamps|forBoundedOutOfOrderness)\(\)(?:\.with(?:TimestampAssigner|Idleness|WatermarkAlignment)\(\))*$/;

/** Only a strategy that is put together on the spot, from Flink's own parts, shows what it lacks. */
function readStrategy(java: string): Strategy {
  const calls = outerCalls(java);
  const generator = FLINK_STRATEGY.exec(calls)?.[1];
  if (!generator) return { idleness: /\bwithIdleness\b/.test(java) || undefined };
  return {
    watermarks: generator !== 'noWatermarks',
    idleness: calls.includes('.withIdleness('),
    timestamps: calls.includes('.withTimestampAssigner('),
  };
}

/** A job with steps whose Java is still to be written, and so perhaps its watermarks too. */
export function isSketch({ job, calls }: Program): boolean {
  const lacksBody = ({ node, kind, variant }: StepCall) =>
    !node.java && (kind === 'source' ? variant === 'custom' : kind === 'keyBy' || STEPS[kind].category === 'operator');
  return !job.imported && calls.some((call) => call.type === 'step' && lacksBody(call));
}

function ofSource(step: StepCall, sketch: boolean): Strategy {
  const java = javaOf(step);
  const written = step.options.watermarks;
  const strategy = written ? readStrategy(masked(written)) : { watermarks: sketch, idleness: false, timestamps: false };
  const isLeftToStrategy =
    step.variant === 'socket' || (!isLegacy(step) && !isCallChain(java) && (!java || connectorOf(step) !== undefined));
  if (isLeftToStrategy) return strategy;
  // A reader of one's own can emit watermarks, or call itself idle, whatever its strategy.
  return { idleness: strategy.idleness || /\bwithIdleness\b/.test(java) || undefined };
}

function withoutOption({ job }: Program, step: StepCall, sketch: boolean): Strategy {
  const observed = step.options.observedWatermarks;
  if (job.imported) return observed ? { watermarks: observed === 'generated', idleness: false } : {};
  if (step.kind === 'source') return ofSource(step, sketch);
  return step.node.java ? readStrategy(javaOf(step)) : { watermarks: true, idleness: false };
}

/** In a `sketch`, a source that names no strategy is taken to have a plain one. */
export function strategyOf(program: Program, step: StepCall, sketch: boolean): Strategy {
  const strategy = withoutOption(program, step, sketch);
  return step.options.idleness === undefined ? strategy : { ...strategy, idleness: true };
}

const EVENT_TIME_ASSIGNER =
  /\.\s*window(?:All)?\s*\(\s*(?:\w+\.)*(?:(?:Tumbling|Sliding)EventTimeWindows|EventTimeSessionWindows)\b/;

/** The body names the window's assigner, in place of the step's options. */
export const hasOwnAssigner = (step: StepCall) =>
  isCallChain(javaOf(step)) && /\.(?:countW|timeW|w)indow(?:All)?\(/.test(outerCalls(javaOf(step)));

/** A window that is known to fire by watermarks alone. */
export function waitsForWatermarks(program: Program, { operator, transformation }: StreamNode): boolean {
  if (operator.role !== 'operator' || !operator.kind.startsWith('window')) return false;
  const step = stepOf(program, transformation);
  const java = javaOf(step);
  if (isCallChain(java) && /\.\s*trigger\s*\((?!\s*EventTimeTrigger\b)/.test(java)) return false;
  return hasOwnAssigner(step) ? EVENT_TIME_ASSIGNER.test(java) : step.options.time !== 'processing';
}

/** The step on this edge, or at its end, whose Java may make watermarks of its own. */
export function hiddenClock(program: Program, { partition, target }: StreamEdge): StepCall | undefined {
  const steps = [partition, target.transformation].flatMap((at) => (at === undefined ? [] : stepOf(program, at)));
  return steps.find((step) => {
    if (step.kind === 'operator') return step.node.java ?? program.job.imported;
    const java = step.kind === 'watermarks' ? '' : javaOf(step);
    return isCallChain(java) && /\.(?:assignTimestampsAndWatermarks|transform)\(/.test(outerCalls(java));
  });
}

/** Gives each step `idleness: 1m`. Unset if one of them cannot take the option, or stands for a real job's. */
export function addIdleness({ text, program }: PlannedText, steps: StepCall[]): Edit[] | undefined {
  if (program.job.imported || steps.some((step) => isLegacy(step) || isCallChain(javaOf(step)))) return undefined;
  return steps.flatMap((step) => setOptions(text, step.node, { idleness: '1m' }));
}
