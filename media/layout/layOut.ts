/** Lays out each connected part of a graph by itself and remembers it, so an edit redoes only the part whose shape it changed. */
import { DisjointSets } from '../../server/flink/disjointSets.ts';
import { arrange } from './arrange.ts';
import { inColumns } from './columns.ts';
import { around, boundsOf, largest, pack, type Point } from './geometry.ts';
import type { Lane, Layout, Route, Shape } from './shape.ts';

const PART_GAP = 44;
const MOST_IN_ONE_COLUMN = 8;
/** Boxes and links. With more, even parts that are quick to arrange well add up. */
const MOST_WITH_CARE = 2000;
const MOST_REMEMBERED = 200;

function moved({ boxes, routes, ...size }: Layout, { x, y }: Point): Layout {
  return {
    ...size,
    boxes: boxes.map((box) => ({ ...box, x: box.x + x, y: box.y + y })),
    routes: routes.map(({ label, lanes }) => ({
      label: { x: label.x + x, y: label.y + y },
      lanes: lanes.map((lane) => ({ x: lane.x + x, top: lane.top + y, bottom: lane.bottom + y })),
    })),
  };
}

/** Links that meet at one side of a box spread along it, in the order in which they head off. */
function spread({ boxes, routes }: Layout, boxOf: number[], end: number, next: number): void {
  const meeting = boxes.map((): Route[] => []);
  routes.forEach((route, link) => meeting[boxOf[link]!]!.push(route));
  boxes.forEach(({ x, width }, box) =>
    meeting[box]!.sort((a, b) => a.lanes.at(next)!.x - b.lanes.at(next)!.x).forEach(({ lanes }, place, all) => {
      lanes.at(end)!.x = x + (width * (place + 1)) / (all.length + 1);
    }),
  );
}

function route(shape: Shape, inHaste: boolean): Layout {
  const { centers, links } = arrange(shape, inHaste);
  const boxes = shape.boxes.map((size, box) => around(centers[box]!, size));
  const labels = shape.links.map(({ label }, link) => around(links[link]!.label, label));
  const rankHeights = new Map<number, number>();
  for (const { y, height } of [...boxes, ...labels])
    rankHeights.set(y + height / 2, Math.max(rankHeights.get(y + height / 2) ?? 0, height));
  const through = ({ x, y }: Point): Lane => {
    const height = rankHeights.get(y) ?? 0;
    return { x, top: y - height / 2, bottom: y + height / 2 };
  };
  const routes = shape.links.map(({ from, to }, link) => ({
    label: links[link]!.label,
    lanes: [
      { ...through(centers[from]!), top: boxes[from]!.y + boxes[from]!.height },
      ...links[link]!.via.map(through),
      { ...through(centers[to]!), bottom: boxes[to]!.y },
    ],
  }));
  const passed = links.flatMap(({ via }) => via.map((point) => around(point, { width: 16, height: 0 })));
  const { x, y, width, height } = boundsOf([...boxes, ...labels, ...passed]);
  const layout = { width, height, boxes, routes };
  spread(
    layout,
    shape.links.map((link) => link.from),
    0,
    1,
  );
  spread(
    layout,
    shape.links.map((link) => link.to),
    -1,
    -2,
  );
  return moved(layout, { x: -x, y: -y });
}

/** The layouts of the connected parts that were drawn lately. */
export class Layouts {
  private readonly remembered = new Map<string, Layout>();

  /** Gives the very same object for a shape that it has seen. */
  ofPart(shape: Shape, inHaste = false): Layout {
    const { remembered } = this;
    const key = JSON.stringify([shape, inHaste]);
    const layout = remembered.get(key) ?? inColumns(route(shape, inHaste));
    remembered.delete(key);
    remembered.set(key, layout);
    const [oldest] = remembered.keys();
    if (oldest && remembered.size > MOST_REMEMBERED) remembered.delete(oldest);
    return layout;
  }
}

/** Parts stand side by side as far as `width` allows, or in a square if there are many. */
export function layOut({ boxes, links }: Shape, width: number, known = new Layouts()): Layout {
  const sets = new DisjointSets(boxes.length);
  for (const { from, to } of links) sets.join(from, to);
  const { setOf: partOf, count } = sets.number();
  const shapes = Array.from({ length: count }, (): Shape => ({ boxes: [], links: [] }));
  const boxPlaces = boxes.map((size, box) => shapes[partOf[box]!]!.boxes.push(size) - 1);
  const linkPlaces = links.map(
    ({ from, to, label }) =>
      shapes[partOf[from]!]!.links.push({ from: boxPlaces[from]!, to: boxPlaces[to]!, label }) - 1,
  );

  const layouts = shapes.map((shape) => known.ofPart(shape, boxes.length + links.length > MOST_WITH_CARE));
  const area = layouts.reduce((sum, part) => sum + (part.width + PART_GAP) * (part.height + PART_GAP), 0);
  const corners = pack(layouts, count > MOST_IN_ONE_COLUMN ? Math.max(width, Math.sqrt(area)) : width, PART_GAP);
  const parts = corners.map(({ x, y, ...layout }) => moved(layout, { x, y }));
  return {
    width: largest(corners.map((box) => box.x + box.width)),
    height: largest(corners.map((box) => box.y + box.height)),
    boxes: boxPlaces.map((place, box) => parts[partOf[box]!]!.boxes[place]!),
    routes: linkPlaces.map((place, link) => parts[partOf[links[link]!.from]!]!.routes[place]!),
  };
}
