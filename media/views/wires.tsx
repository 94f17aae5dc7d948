/** The channels of an edge between two rows of subtasks. They are worked out per cell, so a wide edge costs no more than a narrow one. */
import { producersOf, type IndexRange } from '../../server/flink/executionGraph.ts';
import type { JobEdge, JobVertex } from '../../server/flink/jobGraph.ts';
import { boundsOfLanes, pathAlong, STROKES } from '../drawing/edges.tsx';
import type { RoutedEdge } from '../drawing/graph.ts';
import { classes, type Item } from '../drawing/scene.ts';
import { sizeOf } from '../layout/fold.ts';
import { boundsOf, centerOf, type Box } from '../layout/geometry.ts';
import type { Lane, Route } from '../layout/shape.ts';

/** One subtask, or a folded range of them. */
export interface Cell extends IndexRange {
  box: Box;
}

/** An all-to-all edge with more channels is drawn as one band, as its wires could not be told apart. */
const MOST_WIRES = 24;
/** How wide a bundle of wires is where it passes other tasks. */
const BUNDLE = 16;

/** How far apart the labels of straight wires have to be. */
const LABEL_ROOM = 96;

/** The route from `from` on the source to `to` on the target, keeping to its side of the bundle. */
function lanesBetween({ lanes }: Route, from: number, to: number, side: number): Lane[] {
  const between = lanes.slice(1, -1).map((lane) => ({ ...lane, x: lane.x + side * BUNDLE }));
  return [{ ...lanes[0]!, x: from }, ...between, { ...lanes.at(-1)!, x: to }];
}

/** Wires between neighbouring ranks go straight from cell to cell, unless their label would then hit another. */
export function straightened<Wire extends RoutedEdge<JobEdge, { box: Box }>>(wires: Wire[]): Wire[] {
  const straightRoute = ({ route, from, to }: Wire): Route => {
    const x = (centerOf(from.box).x + centerOf(to.box).x) / 2;
    return route.lanes.length > 3 ? route : { label: { ...route.label, x }, lanes: route.lanes.toSpliced(1, 1) };
  };
  const labels = wires.map((wire) => straightRoute(wire).label).sort((a, b) => a.y - b.y || a.x - b.x);
  const crowded = new Set(
    labels.flatMap(({ x, y }, place) => {
      const next = labels[place + 1];
      return next?.y === y && next.x - x < LABEL_ROOM ? [y] : [];
    }),
  );
  return wires.map((wire) => (crowded.has(wire.route.label.y) ? wire : { ...wire, route: straightRoute(wire) }));
}

function band(route: Route, from: Box, to: Box) {
  const left = lanesBetween(route, from.x, to.x, -0.5);
  const right = lanesBetween(route, from.x + from.width, to.x + to.width, 0.5);
  const back = right.toReversed().map(({ x, top, bottom }) => ({ x, top: bottom, bottom: top }));
  const crossing = [lanesBetween(route, from.x, to.x + to.width, 0), lanesBetween(route, from.x + from.width, to.x, 0)];
  return { area: `${pathAlong(left)}${pathAlong(back, 'L')}z`, wires: [left, right, ...crossing] };
}

/** The pairs of cells that channels connect. */
function connectedCells<Range extends IndexRange>(
  edge: JobEdge,
  producers: Range[],
  consumers: Range[],
): [Range, Range][] {
  return consumers.flatMap((consumer) => {
    const [{ start }, { end }] = [producersOf(edge, consumer.start), producersOf(edge, consumer.end - 1)];
    const reached =
      producers.length === edge.source.parallelism
        ? producers.slice(start, end)
        : producers.filter((cell) => cell.start < end && start < cell.end);
    return reached.map((cell): [Range, Range] => [cell, consumer]);
  });
}

/** `isLit` picks the channels to draw in the colour of a failure. */
export function wiresItem(
  edge: JobEdge,
  route: Route,
  producers: Cell[],
  consumers: Cell[],
  isLit?: (from: IndexRange, to: IndexRange) => boolean,
): Item {
  const everyOf = ({ parallelism }: JobVertex): IndexRange => ({ start: 0, end: parallelism });
  const isRange = (cell: Cell) => sizeOf(cell) > 1;
  const spanOf = (cells: Cell[]) => boundsOf(cells.map(({ box }) => box));
  const [from, to] = [spanOf(producers), spanOf(consumers)];
  const stroke = STROKES[edge.result.type];
  const tone = (lit: boolean | undefined) => (lit ? 'warning spreads' : isLit ? 'dimmed' : undefined);

  const drawBand = () => {
    const { area, wires } = band(route, from, to);
    return (
      <g class={classes('band', tone(isLit?.(everyOf(edge.source), everyOf(edge.target))))}>
        <path class="wash" d={area} />
        <path class={classes('line faint', stroke)} d={wires.map((lanes) => pathAlong(lanes)).join('')} />
      </g>
    );
  };
  const drawWires = () =>
    connectedCells(edge, producers, consumers).map(([producer, consumer], place, pairs) => {
      const side = (place + 0.5) / pairs.length - 0.5;
      const lanes = lanesBetween(route, centerOf(producer.box).x, centerOf(consumer.box).x, side);
      const isMany = isRange(producer) || isRange(consumer);
      return (
        <path
          class={classes('wire line', stroke, isMany && 'thick', tone(isLit?.(producer, consumer)))}
          d={pathAlong(lanes)}
        />
      );
    });
  const isBand = !edge.pointwise && edge.source.parallelism * edge.target.parallelism > MOST_WIRES;
  return {
    box: boundsOf([boundsOfLanes(route.lanes), from, to]),
    sketch: { class: 'edge line', path: () => pathAlong(route.lanes) },
    draw: () => <g class="edge">{isBand ? drawBand() : drawWires()}</g>,
  };
}
