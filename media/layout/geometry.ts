export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export const centerOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export const around = ({ x, y }: Point, { width, height }: Size): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

export const grow = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

export const intersects = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** Unlike `Math.max(...values)`, for lists of any length. */
export const largest = (values: readonly number[], least = 0) => values.reduce((a, b) => Math.max(a, b), least);

export function boundsOf(boxes: readonly Box[]): Box {
  const x = boxes.reduce((least, box) => Math.min(least, box.x), Infinity);
  const y = boxes.reduce((least, box) => Math.min(least, box.y), Infinity);
  return {
    x,
    y,
    width: largest(boxes.map((box) => box.x + box.width - x)),
    height: largest(boxes.map((box) => box.y + box.height - y)),
  };
}

/** Fills rows from the left, as words fill lines. */
export function pack<Thing extends Size>(things: readonly Thing[], width: number, gap: number): (Thing & Point)[] {
  let [x, y, rowHeight] = [0, 0, 0];
  return things.map((size) => {
    if (x > 0 && x + size.width > width) [x, y, rowHeight] = [0, y + rowHeight + gap, 0];
    const placed = { ...size, x, y };
    x += size.width + gap;
    rowHeight = Math.max(rowHeight, size.height);
    return placed;
  });
}

/** The item that an arrow key leads to: the nearest in that direction, favouring those in line. */
export function nextTowards<Item extends { box: Box }>(items: readonly Item[], from: Box, direction: Point) {
  const origin = centerOf(from);
  let best: Item | undefined;
  let least = Infinity;
  for (const item of items) {
    const { x, y } = centerOf(item.box);
    const ahead = (x - origin.x) * direction.x + (y - origin.y) * direction.y;
    const aside = Math.abs((x - origin.x) * direction.y + (y - origin.y) * direction.x);
    const cost = ahead + aside * (direction.x ? 6 : 0.4);
    if (ahead > 0.5 && cost < least) [best, least] = [item, cost];
  }
  return best;
}
