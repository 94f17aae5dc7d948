/** Lays out operators or tasks. The layout works by index, and the views get references, so that they look nothing up. */
import type { Box, Size } from '../layout/geometry.ts';
import { layOut } from '../layout/layOut.ts';
import type { Route } from '../layout/shape.ts';
import type { SceneContext } from './scene.ts';

/** A node before the layout: the room that it needs, and what it becomes once it has its box. */
export interface Unplaced<Placed> {
  size: Size;
  placeAt(box: Box): Placed;
}

export interface RoutedEdge<Edge, Placed> {
  edge: Edge;
  route: Route;
  from: Placed;
  to: Placed;
}

/** The `index` of an edge's `source` and `target` is their position in `nodes`. */
export function layOutGraph<Edge extends Record<'source' | 'target', { index: number }>, Placed>(
  { width, layouts }: SceneContext,
  nodes: Unplaced<Placed>[],
  edges: Edge[],
  labelSizeOf: (edge: Edge) => Size,
): Size & { placed: Placed[]; routed: RoutedEdge<Edge, Placed>[] } {
  const links = edges.map((edge) => ({ from: edge.source.index, to: edge.target.index, label: labelSizeOf(edge) }));
  const { boxes, routes, ...size } = layOut({ boxes: nodes.map((node) => node.size), links }, width, layouts);
  const placed = nodes.map((node, index) => node.placeAt(boxes[index]!));
  const routed = edges.map((edge, index) => ({
    edge,
    route: routes[index]!,
    from: placed[edge.source.index]!,
    to: placed[edge.target.index]!,
  }));
  return { ...size, placed, routed };
}
