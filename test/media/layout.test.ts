import assert from 'node:assert/strict';
import { confined, fitted, inSight, opening, showing, zoomed } from '../../media/layout/camera.ts';
import { cutAt, groupAlike } from '../../media/layout/fold.ts';
import { intersects, nextTowards } from '../../media/layout/geometry.ts';
import { layOut, Layouts } from '../../media/layout/layOut.ts';
import type { Shape } from '../../media/layout/shape.ts';

const shapeOf = (boxes: number, links: [number, number][]): Shape => ({
  boxes: Array.from({ length: boxes }, () => ({ width: 200, height: 50 })),
  links: links.map(([from, to]) => ({ from, to, label: { width: 100, height: 20 } })),
});

const chain = (length: number) =>
  shapeOf(
    length,
    Array.from({ length: length - 1 }, (_, box) => [box, box + 1]),
  );

describe('layout', () => {
  it('is not done again for a shape that is the same', () => {
    const layouts = new Layouts();
    assert.equal(layouts.ofPart(chain(5)), layouts.ofPart(chain(5)));
    assert.notEqual(layouts.ofPart(chain(5)), layouts.ofPart(chain(6)));
  });

  it('breaks a very long chain into columns, and still joins every box to the next', () => {
    const { width, height, boxes, routes } = layOut(chain(5000), 600);
    assert.ok(width / height > 0.5 && width / height < 2);
    routes.forEach(({ lanes }, link) => {
      assert.deepEqual([lanes[0]!.x, lanes[0]!.top], [boxes[link]!.x + 100, boxes[link]!.y + 50]);
      assert.deepEqual([lanes.at(-1)!.x, lanes.at(-1)!.bottom], [boxes[link + 1]!.x + 100, boxes[link + 1]!.y]);
    });
  });

  it('keeps the boxes of a graph apart that is too large for dagre', () => {
    const { boxes } = layOut(
      shapeOf(
        601,
        Array.from({ length: 600 }, (_, box) => [box >> 2, box + 1]),
      ),
      600,
    );
    assert.ok(boxes.every((box, place) => !boxes.slice(0, place).some((other) => intersects(box, other))));
  });

  it('leads an arrow key to the nearest box in line', () => {
    const [from, below, aside] = [
      [0, 0],
      [0, 100],
      [300, 0],
    ].map(([x, y]) => ({ box: { x: x!, y: y!, width: 10, height: 10 } }));
    assert.equal(nextTowards([from!, below!, aside!], from!.box, { x: 0, y: 1 }), below);
    assert.equal(nextTowards([from!, below!, aside!], from!.box, { x: 1, y: 0 }), aside);
    assert.equal(nextTowards([from!, below!, aside!], from!.box, { x: -1, y: 0 }), undefined);
  });
});

describe('folding', () => {
  it('cuts a range only inside itself', () => {
    assert.deepEqual(cutAt(10, [4, 4, 10, -1]), [
      { start: 0, end: 4 },
      { start: 4, end: 10 },
    ]);
  });

  it('groups only when there are many, and leaves the pinned one alone', () => {
    const parity = (value: number) => value % 2;
    assert.deepEqual(groupAlike([0, 1, 2], 3, parity), [[0], [1], [2]]);
    assert.deepEqual(groupAlike([0, 1, 2, 3, 4], 3, parity, 2), [[0, 4], [1, 3], [2]]);
  });
});

describe('the camera', () => {
  const window = { width: 600, height: 400 };
  const tall = { width: 300, height: 5000 };

  it('opens on all of a small picture and on the top of a tall one', () => {
    assert.deepEqual(opening({ width: 300, height: 200 }, window, undefined), { k: 1, x: 150, y: 16 });
    assert.deepEqual(opening(tall, window, undefined), { k: 1, x: 150, y: 16 });
    assert.ok(inSight(fitted(tall, window), window).height > tall.height);
  });

  it('cannot lose the picture', () => {
    assert.deepEqual(confined({ k: 1, x: -9000, y: -9000 }, tall, window), { k: 1, x: 16, y: 400 - 5000 - 16 });
  });

  it('moves only for a box that is out of sight', () => {
    const camera = { k: 1, x: 150, y: 16 };
    assert.deepEqual(showing(camera, { x: 0, y: 100, width: 100, height: 40 }, tall, window), camera);
    assert.deepEqual(showing(camera, { x: 0, y: 3000, width: 100, height: 40 }, tall, window), {
      ...camera,
      y: 180 - 3000,
    });
  });

  it('zooms around a point', () => {
    assert.deepEqual(zoomed({ k: 1, x: 0, y: 0 }, 2, { x: 100, y: 50 }), { k: 2, x: -100, y: -50 });
  });
});
