/** A window on a scene, for the mouse and the keyboard. It draws only what is in sight. */
import type { TargetedMouseEvent } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { Names, Picture, Sketch } from '../drawing/Picture.tsx';
import type { Target } from '../drawing/scene.ts';
import { fitted, inSight, LARGEST_SCALE, LEGIBLE_SCALE, showing, zoomed } from '../layout/camera.ts';
import { centerOf, clamp, intersects, nextTowards, type Box, type Point } from '../layout/geometry.ts';
import type { Fold } from '../model/folds.ts';
import type { Selection } from '../model/selection.ts';
import { Button } from './controls.tsx';
import { Scrollbar } from './Scrollbar.tsx';
import { useCamera, type CameraProps } from './useCamera.ts';
import { smallestScale, useGestures } from './useGestures.ts';

const TILE = 250;
const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

const DIRECTIONS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Out to whole tiles, so that panning redraws only when it enters another. */
function inTiles({ x, y, width, height }: Box): Box {
  const [left, top] = [Math.floor(x / TILE) * TILE, Math.floor(y / TILE) * TILE];
  const across = (length: number) => (Math.ceil(length / TILE) + 1) * TILE;
  return { x: left, y: top, width: across(width), height: across(height) };
}

interface CanvasProps extends CameraProps {
  label: string;
  /** `open` asks to go on in the editor. */
  onSelect(selection: Selection | undefined, open?: boolean): void;
  isUnfolded: boolean;
  /** Without a fold: all of this view's. */
  onUnfold(isOpen: boolean, fold?: Fold): void;
}

export function Canvas({ label, onSelect, isUnfolded, onUnfold, ...props }: CanvasProps) {
  const { scene, window } = props;
  const surface = useRef<SVGSVGElement>(null);
  const clickable = useMemo(() => scene.items.flatMap((item) => item.targets ?? []), [scene]);
  const targets = useMemo(() => clickable.filter((target) => target.selection), [clickable]);
  const selected = targets.find((target) => target.selected);
  const { camera, first, move } = useCamera(props, targets);
  useGestures(surface, camera, scene, window, move);

  const isFolded = clickable.some((target) => target.fold);
  const toggleFolds = () => onUnfold(!isUnfolded);
  const middle = { x: window.width / 2, y: window.height / 2 };
  const zoomBy = (factor: number) =>
    move(zoomed(camera, clamp(camera.k * factor, smallestScale(scene, window), LARGEST_SCALE), middle));
  const pan = ({ x, y }: Point, by: number) => move({ ...camera, x: camera.x - x * by, y: camera.y - y * by });
  const fit = () => move(fitted(scene, window));
  const sight = inSight(camera, window);
  const walk = (direction: Point) => {
    const next = selected
      ? nextTowards(targets, selected.box, direction)
      : targets.find((target) => target.selection?.type !== 'edge' && intersects(target.box, sight));
    if (next) onSelect(next.selection);
  };
  const keys: Partial<Record<string, () => void>> = {
    '+': () => zoomBy(ZOOM_STEP),
    '=': () => zoomBy(ZOOM_STEP),
    '-': () => zoomBy(1 / ZOOM_STEP),
    '0': fit,
    u: toggleFolds,
    PageDown: () => pan({ x: 0, y: 1 }, window.height - PAN_STEP),
    PageUp: () => pan({ x: 0, y: -1 }, window.height - PAN_STEP),
    Home: () => onSelect(first?.selection),
    End: () => onSelect(targets.at(-1)?.selection),
    Enter: () => onSelect(selected?.selection, true),
    Escape: () => onSelect(undefined),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = DIRECTIONS[event.key];
    const act = direction ? () => (event.shiftKey ? pan(direction, PAN_STEP) : walk(direction)) : keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  };

  const isLegible = camera.k >= LEGIBLE_SCALE;
  const onClick = (event: TargetedMouseEvent<SVGSVGElement>) => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const at = { x: sight.x + (event.clientX - left) / camera.k, y: sight.y + (event.clientY - top) / camera.k };
    const distanceTo = ({ box }: Target) => Math.hypot(centerOf(box).x - at.x, centerOf(box).y - at.y);
    if (isLegible) {
      const hit = clickable.findLast(({ box }) => intersects(box, { ...at, width: 0, height: 0 }));
      if (hit?.fold) onUnfold(true, hit.fold);
      if (!hit || hit.selection) onSelect(hit?.selection, event.detail > 1);
    } else if (first) {
      const nearest = targets.reduce((a, b) => (distanceTo(b) < distanceTo(a) ? b : a));
      move(showing(camera, nearest.box, scene, window));
    }
  };

  const tiles = inTiles(sight);
  const drawn = useMemo(() => {
    if (!isLegible) return <Sketch items={scene.items} />;
    return <Picture items={scene.items.filter((item) => intersects(item.box, tiles))} />;
  }, [scene, isLegible && JSON.stringify(tiles)]);

  return (
    <>
      <div class="surface">
        <svg
          ref={surface}
          class={isLegible ? 'drawing' : 'drawing afar'}
          tabindex={0}
          role="application"
          aria-label={`${label}. The arrow keys select, Enter opens the source, plus and minus zoom, 0 fits, U unfolds.`}
          onKeyDown={onKeyDown}
          onClick={onClick}
        >
          <g class="camera" aria-hidden="true" transform={`translate(${camera.x} ${camera.y}) scale(${camera.k})`}>
            {drawn}
            {!isLegible && <Names items={scene.items.filter((item) => intersects(item.box, sight))} scale={camera.k} />}
          </g>
        </svg>
        <div class="for-screen-readers" aria-live="polite">
          {selected?.label}
        </div>
        <Scrollbar axis="x" camera={camera} picture={scene} window={window} move={move} />
        <Scrollbar axis="y" camera={camera} picture={scene} window={window} move={move} />
      </div>
      <div class="zoom row">
        {(isFolded || isUnfolded) && (
          <Button
            icon={isUnfolded ? 'fold' : 'unfold'}
            label={isUnfolded ? 'Fold (U)' : 'Unfold (U)'}
            onClick={toggleFolds}
          />
        )}
        <Button icon="zoom-out" label="Zoom out (-)" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <Button icon="zoom-in" label="Zoom in (+)" onClick={() => zoomBy(ZOOM_STEP)} />
        <Button icon="screen-full" label="Fit (0)" onClick={fit} />
      </div>
    </>
  );
}
