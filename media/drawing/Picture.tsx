import { printable, Text } from './Text.tsx';
import { centerOf, grow } from '../layout/geometry.ts';
import type { Item, Target } from './scene.ts';

/** The items in full, with their tooltips and the ring around what is selected. */
export function Picture({ items }: { items: Item[] }) {
  const targets = items.flatMap((item) => item.targets ?? []);
  return (
    <>
      <g>{items.map((item) => item.draw())}</g>
      <g>
        {targets.map((target) => (
          <rect {...target.box} rx={4} class={target.fold ? 'target fold' : 'target'}>
            <title>{printable(target.label)}</title>
          </rect>
        ))}
      </g>
      <Rings targets={targets} />
    </>
  );
}

function Rings({ targets }: { targets: Target[] }) {
  const selected = targets.filter((target) => target.selected);
  return (
    <g>
      {selected.map(({ box }) => (
        <rect {...grow(box, 1)} rx={5} class="ring" />
      ))}
    </g>
  );
}

/** The items from afar: one path for each colour, however many there are. */
export function Sketch({ items }: { items: Item[] }) {
  const paths = new Map<string, string>();
  for (const { sketch } of items) if (sketch) paths.set(sketch.class, (paths.get(sketch.class) ?? '') + sketch.path());
  return (
    <g class="sketch">
      {[...paths].map(([name, path]) => (
        <path class={name} d={path} />
      ))}
      <Rings targets={items.flatMap((item) => item.targets ?? [])} />
    </g>
  );
}

/** For a sketch at `scale`: the names that have room, at their usual size. */
export function Names({ items, scale }: { items: Item[]; scale: number }) {
  const named = items.flatMap(({ box, sketch }) =>
    sketch?.name && box.width * scale >= 40 && box.height * scale >= 9 ? { box, name: sketch.name } : [],
  );
  return (
    <g transform={`scale(${1 / scale})`}>
      {named.map(({ box, name }) => (
        <Text
          x={centerOf(box).x * scale}
          y={centerOf(box).y * scale}
          width={box.width * scale - 2}
          anchor="middle"
          small
        >
          {name}
        </Text>
      ))}
    </g>
  );
}
