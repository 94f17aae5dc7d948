import { taskOf } from '../../server/flink/plan.ts';
import type { JobEdge, ResultType } from '../../server/flink/jobGraph.ts';
import type { StreamEdge } from '../../server/flink/streamGraph.ts';
import { edgeLabel, edgeTooltip, whyUnchained } from '../words/labels.ts';
import { around, boundsOf, grow, type Box, type Point, type Size } from '../layout/geometry.ts';
import type { Lane, Route } from '../layout/shape.ts';
import { selectEdge } from '../model/selection.ts';
import { classes, hue, type Item, type SceneContext } from './scene.ts';
import { FONT_SIZES, Text, widthOf } from './Text.tsx';

export const LABEL: Size = { width: 136, height: 28 };
export const CHAINED_LABEL: Size = { width: 136, height: 2 };

export const STROKES: Record<ResultType, string> = { pipelined: '', blocking: 'dashed', hybrid: 'dotted' };

const round = (value: number) => Math.round(value * 10) / 10;

/** Straight along each lane and in an S from one to the next. */
export function pathAlong(lanes: Lane[], start: 'M' | 'L' = 'M'): string {
  return lanes
    .map(({ x, top, bottom }, place) => {
      const last = lanes[place - 1];
      const middle = last && round((last.bottom + top) / 2);
      const approach = last ? `C${round(last.x)} ${middle} ${round(x)} ${middle} ` : start;
      return `${approach}${round(x)} ${round(top)}V${round(bottom)}`;
    })
    .join('');
}

export const boundsOfLanes = (lanes: Lane[]): Box =>
  grow(
    boundsOf(
      lanes.map(({ x, top, bottom }) => ({ x, y: Math.min(top, bottom), width: 0, height: Math.abs(bottom - top) })),
    ),
    8,
  );

interface LabelProps {
  at: Point;
  /** Flink's label, and a remark below it. */
  lines: [string, string];
  tone?: string;
}

/** On a patch of paper, so that it can lie on top of edges. */
export function labelItem(
  { model, focus }: SceneContext,
  edge: StreamEdge,
  jobEdge: JobEdge | undefined,
  { at, lines, tone }: LabelProps,
): Item {
  const [label, remark] = lines;
  const width = Math.min(
    LABEL.width,
    8 + Math.max(1.1 * widthOf(label, FONT_SIZES.small), widthOf(remark, FONT_SIZES.small)),
  );
  const box = around(at, { width, height: remark ? LABEL.height : 14 });
  return {
    box,
    targets: [
      {
        box,
        selection: selectEdge(model, edge),
        label: edgeTooltip(model, edge, jobEdge),
        selected: focus.edge === edge,
      },
    ],
    draw: () => (
      <g class="edge-label">
        <rect {...box} rx={4} class="paper" />
        <Text
          x={at.x}
          y={remark ? at.y - 6 : at.y}
          width={LABEL.width}
          anchor="middle"
          small
          strong={!!jobEdge}
          class={!jobEdge && 'muted'}
        >
          {label}
        </Text>
        {remark && (
          <Text x={at.x} y={at.y + 6} width={LABEL.width} anchor="middle" small class={tone ?? 'muted'}>
            {remark}
          </Text>
        )}
      </g>
    ),
  };
}

/** The line and the label of an edge between operators or tasks. Without a `jobEdge` it is chained. */
export function arrow(context: SceneContext, { lanes, label }: Route, edge: StreamEdge, jobEdge: JobEdge | undefined) {
  const { model } = context;
  const { x, bottom } = lanes.at(-1)!;
  const color = jobEdge ? 'edge' : hue(taskOf(model.plan, edge.source).index);
  const line: Item = {
    box: boundsOfLanes(lanes),
    sketch: { class: 'edge line', path: () => pathAlong(lanes) },
    draw: () => (
      <g class={color}>
        <path
          class={classes('line', jobEdge ? STROKES[jobEdge.result.type] : 'thick')}
          d={pathAlong(shortened(lanes))}
        />
        <path class="solid" d={`M${x} ${bottom}l-4 -7h8z`} />
      </g>
    ),
  };
  const finding =
    model.findingsOf(model.callOf(edge.partition))[0] ??
    model.findingsOf(edge.target.operator.call).find(({ code }) => code === 'chain-broken-by-parallelism');
  const lines: LabelProps['lines'] = [edgeLabel(edge, jobEdge), whyUnchained(model, edge)];
  return { line, label: labelItem(context, edge, jobEdge, { at: label, lines, tone: finding?.severity }) };
}

/** Ends where the arrowhead begins, and arrives there upright. */
function shortened(lanes: Lane[]): Lane[] {
  const { x, top, bottom } = lanes.at(-1)!;
  return lanes.with(-1, { x, top: Math.min(top, bottom - 6), bottom: bottom - 6 });
}
