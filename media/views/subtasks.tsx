/** The execution graph: each task as a row of subtasks, tinted by region. The Failover tab draws it with other tints. */
import { channelCount, sliceOf, type IndexRange } from '../../server/flink/executionGraph.ts';
import type { JobEdge, JobVertex } from '../../server/flink/jobGraph.ts';
import { count } from '../../server/text/wording.ts';
import { LABEL, labelItem } from '../drawing/edges.tsx';
import { layOutGraph } from '../drawing/graph.ts';
import { Card } from '../drawing/parts.tsx';
import { hue, outline, type Item, type Scene, type SceneContext } from '../drawing/scene.ts';
import { FONT_SIZES, Text, widthOf } from '../drawing/Text.tsx';
import { edgeLabel, parallelismLabel, rangeLabel, shortName, shortTaskName, taskNumber } from '../words/labels.ts';
import { cutAt, sizeOf } from '../layout/fold.ts';
import { boundsOf, centerOf, type Box } from '../layout/geometry.ts';
import { selectSubtask, selectTask } from '../model/selection.ts';
import { legendOf } from './legend.ts';
import { TASK_WIDTH } from './tasks.tsx';
import { straightened, wiresItem, type Cell } from './wires.tsx';

const TITLE = 24;
const CELL = 30;
const PADDING = 5;
/** The width that an unfolded task allows for each digit of its subtasks' numbers. */
const DIGIT_WIDTH = 8;
/** An unfolded task is split into pieces of this many cells, so that those out of sight need not be drawn. */
const CELLS_IN_PIECE = 32;
const MOST_CELLS = 8;
/** About how many digits fit across a task. */
const MOST_WEIGHT = 32;
/** Labels get more height than in the other views, so that the wires between two rows can be told apart. */
const WIRE_ROOM = { ...LABEL, height: 36 };

export interface Look {
  /** The class that colours it. */
  tone: string;
  /** Each says in a few letters what the colour does. The first that fits is shown. */
  captions: string[];
  tooltip: string;
}

export interface Tinting {
  lookOf(vertex: JobVertex, range: IndexRange): Look;
  /** Subtasks that get a cell of their own, or start one, when the task is folded. */
  cutsOf(vertex: JobVertex): number[];
  isLit?(edge: JobEdge, from: IndexRange, to: IndexRange): boolean;
  /** The second line of an edge's label, which otherwise gives the number of channels. */
  remarkOn?(edge: JobEdge): string;
}

const weightOf = (range: IndexRange) => rangeLabel(range).length + 2;

const weightOfAll = (ranges: IndexRange[]) => ranges.reduce((sum, range) => sum + weightOf(range), 0);

/** A folded task keeps its first and last subtasks apart, as far as there is room beside `cuts`. */
function rangesOf(parallelism: number, cuts: number[], isUnfolded: boolean): IndexRange[] {
  if (parallelism <= MOST_CELLS || isUnfolded) return cutAt(parallelism, Array(parallelism).keys());
  const choices = [
    [1, 2, 3, parallelism - 1],
    [1, parallelism - 1],
  ].map((ends) => cutAt(parallelism, [...ends, ...cuts]));
  return choices.find((ranges) => weightOfAll(ranges) <= MOST_WEIGHT) ?? cutAt(parallelism, cuts);
}

function cellsOf(ranges: IndexRange[], box: Box): Cell[] {
  const unit = (box.width - 2 * PADDING + 2) / weightOfAll(ranges);
  let x = box.x + PADDING;
  return ranges.map((range) => {
    const width = unit * weightOf(range);
    x += width;
    return { ...range, box: { x: x - width, y: box.y + TITLE, width: width - 2, height: CELL } };
  });
}

function cardItem({ model, focus }: SceneContext, vertex: JobVertex, box: Box, looks: Look[]): Item {
  const y = box.y + TITLE / 2 + 1;
  const [gravest] = [...looks.filter(({ tone }) => tone.endsWith('restarts')), ...looks];
  return {
    box,
    sketch: gravest && { class: `${gravest.tone} solid`, path: () => outline(box), name: shortName(vertex.head) },
    targets: [
      {
        box: { ...box, height: TITLE },
        selection: selectTask(model, vertex),
        label: `Task ${taskNumber(vertex)}: ${vertex.name}`,
        selected: focus.vertex === vertex && focus.subtask === undefined,
      },
    ],
    draw: () => (
      <g class="task muted">
        <Card box={box} class="faint" />
        <Text x={box.x + 9} y={y} width={box.width - 30 - 6.5 * parallelismLabel(vertex).length} strong>
          {shortTaskName(vertex)}
        </Text>
        <Text x={box.x + box.width - 9} y={y} width={70} anchor="end" small class="muted">
          {parallelismLabel(vertex)}
        </Text>
      </g>
    ),
  };
}

function cellsItem({ model, focus }: SceneContext, vertex: JobVertex, box: Box, cells: (Cell & Look)[]): Item {
  const { executionGraph, regions } = model.plan;
  const isSelected = ({ start }: Cell) =>
    focus.type === 'region'
      ? sliceOf(executionGraph, regions.regionOf, vertex)[start] === focus.region
      : focus.vertex === vertex && focus.subtask === start;
  return {
    box: { ...boundsOf(cells.map((cell) => cell.box)), y: box.y, height: box.height },
    targets: cells.map((cell) => ({
      box: cell.box,
      selection: selectSubtask(model, vertex, cell.start),
      fold: sizeOf(cell) > 1 ? 'subtasks' : undefined,
      label: `${shortName(vertex.head)}#${rangeLabel(cell)}: ${cell.tooltip}`,
      selected: isSelected(cell),
    })),
    draw: () => (
      <g>
        {cells.map((cell) => {
          const { tone, captions } = cell;
          const caption = captions.find((text) => widthOf(text, FONT_SIZES.small) <= cell.box.width - 4) ?? '';
          const middle = centerOf(cell.box);
          return (
            <g class={`subtask ${tone}`}>
              <rect {...cell.box} rx={3} class={sizeOf(cell) > 1 ? 'tint border dotted' : 'tint border'} />
              {vertex.inputs.length > 0 && <circle class="solid" cx={middle.x} cy={box.y} r={2.5} />}
              <Text
                x={middle.x}
                y={middle.y - (caption ? 6 : 0)}
                width={cell.box.width + 2}
                anchor="middle"
                small
                strong={sizeOf(cell) === 1}
              >
                {rangeLabel(cell)}
              </Text>
              <Text x={middle.x} y={middle.y + 7} width={cell.box.width + 2} anchor="middle" small>
                {caption}
              </Text>
            </g>
          );
        })}
      </g>
    ),
  };
}

function taskItems(context: SceneContext, vertex: JobVertex, box: Box, cells: Cell[], tinting: Tinting): Item[] {
  const tinted = cells.map((cell) => ({ ...cell, ...tinting.lookOf(vertex, cell) }));
  const pieces = Array.from({ length: Math.ceil(cells.length / CELLS_IN_PIECE) }, (_, piece) =>
    tinted.slice(piece * CELLS_IN_PIECE, (piece + 1) * CELLS_IN_PIECE),
  );
  return [cardItem(context, vertex, box, tinted), ...pieces.map((piece) => cellsItem(context, vertex, box, piece))];
}

function byRegion({ model: { plan }, focus }: SceneContext): Tinting {
  const regionsOf = (vertex: JobVertex) => sliceOf(plan.executionGraph, plan.regions.regionOf, vertex);
  return {
    lookOf(vertex, { start, end }) {
      const regions = new Set(regionsOf(vertex).subarray(start, end));
      const [region = 0] = regions;
      if (regions.size > 1) {
        const text = count(regions.size, 'region');
        return { tone: 'muted', captions: [text], tooltip: text };
      }
      return { tone: hue(region), captions: plan.regions.count > 1 ? [`R${region}`] : [], tooltip: `region ${region}` };
    },
    cutsOf(vertex) {
      const { region } = focus;
      const isApart = region !== undefined && new Set(regionsOf(vertex)).size > 1;
      const pinned = focus.vertex === vertex ? (focus.subtask ?? -1) : isApart ? regionsOf(vertex).indexOf(region) : -1;
      return pinned < 0 ? [] : [pinned, pinned + 1];
    },
  };
}

export function subtasksScene(context: SceneContext, tinting = byRegion(context)): Scene {
  const { vertices, edges } = context.model.plan.jobGraph;
  const isUnfolded = context.unfolded.includes('subtasks');
  const tasks = vertices.map((vertex) => {
    const ranges = rangesOf(vertex.parallelism, tinting.cutsOf(vertex), isUnfolded);
    const width = Math.max(TASK_WIDTH, isUnfolded ? DIGIT_WIDTH * weightOfAll(ranges) : 0);
    return {
      size: { width, height: TITLE + CELL + PADDING },
      placeAt: (box: Box) => ({ vertex, box, cells: cellsOf(ranges, box) }),
    };
  });
  const { placed, routed, ...size } = layOutGraph(context, tasks, edges, () => WIRE_ROOM);
  const wires = straightened(routed);
  const { isLit } = tinting;
  return {
    ...size,
    items: [
      ...wires.map(({ edge, route, from, to }) =>
        wiresItem(edge, route, from.cells, to.cells, isLit?.bind(tinting, edge)),
      ),
      ...wires.map(({ edge, route }) =>
        labelItem(context, edge.streamEdge, edge, {
          at: route.label,
          lines: [edgeLabel(edge.streamEdge, edge), tinting.remarkOn?.(edge) ?? count(channelCount(edge), 'channel')],
        }),
      ),
      ...placed.flatMap(({ vertex, box, cells }) => taskItems(context, vertex, box, cells, tinting)),
    ],
    remarks: legendOf(
      context,
      'A task with its subtasks, tinted by pipelined region. A dotted one is a range: click to unfold',
      false,
    ),
  };
}
