import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Scene, Target } from '../drawing/scene.ts';
import { confined, inSight, opening, showing, type Camera } from '../layout/camera.ts';
import { intersects, type Size } from '../layout/geometry.ts';
import type { MovedCamera } from './state.ts';

const SETTLED_MS = 150;

export interface CameraProps {
  scene: Scene;
  window: Size;
  /** How often something was selected. */
  picks: number;
  /** Unset: it has not moved. */
  savedCamera?: MovedCamera;
  onCamera(camera: MovedCamera): void;
}

/** The camera keeps the selection in sight, through edits and resizing too, until the user moves it elsewhere. */
export function useCamera({ scene, window, picks, savedCamera, onCamera }: CameraProps, targets: Target[]) {
  const [moved, setMoved] = useState(savedCamera);
  const first = targets.find(({ selection }) => selection?.type !== 'edge');
  const camera = moved ? confined(moved, scene, window) : opening(scene, window, first?.box);

  useLayoutEffect(() => {
    if (moved?.picks === picks) return;
    const selected = targets.filter((target) => target.selected);
    const nearest = selected.find(({ box }) => intersects(box, inSight(camera, window))) ?? selected[0];
    const to = nearest && showing(camera, nearest.box, scene, window);
    if (to && (to.k !== camera.k || Math.hypot(to.x - camera.x, to.y - camera.y) > 1)) setMoved(to);
  }, [picks, scene, window]);

  const save = useRef(() => {});
  save.current = () => moved && moved !== savedCamera && onCamera(moved);
  useEffect(() => {
    const timer = setTimeout(() => save.current(), SETTLED_MS);
    return () => clearTimeout(timer);
  }, [moved]);
  // The user may leave for another tab or file before the camera has settled.
  useEffect(() => () => save.current(), []);

  return { camera, first, move: (to: Camera) => setMoved({ ...confined(to, scene, window), picks }) };
}
