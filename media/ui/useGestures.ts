import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { confined, fitted, LARGEST_SCALE, type Camera } from '../layout/camera.ts';
import type { Size } from '../layout/geometry.ts';

const toTransform = ({ k, x, y }: Camera) => zoomIdentity.translate(x, y).scale(k);

export const smallestScale = (picture: Size, window: Size) => Math.min(0.3, fitted(picture, window).k);

/** Dragging and the wheel pan; pinching and Ctrl with the wheel zoom. */
export function useGestures(
  surface: RefObject<Element | null>,
  camera: Camera,
  picture: Size,
  window: Size,
  move: (camera: Camera) => void,
): void {
  const latest = useRef({ camera, picture, window, move });
  latest.current = { camera, picture, window, move };
  const behaviour = useMemo(
    () =>
      zoom<Element, unknown>()
        .clickDistance(4)
        .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
        // A mouse wheel's notch is as large as a whole pinch.
        .wheelDelta(({ deltaY }: WheelEvent) => -Math.sign(deltaY) * Math.min(Math.abs(deltaY) / 50, 0.35))
        .constrain((transform) => toTransform(confined(transform, latest.current.picture, latest.current.window)))
        .on('zoom', ({ sourceEvent, transform: { k, x, y } }: D3ZoomEvent<Element, unknown>) => {
          const { camera, move } = latest.current;
          if (sourceEvent && (k !== camera.k || x !== camera.x || y !== camera.y)) move({ k, x, y });
        }),
    [],
  );
  useLayoutEffect(() => {
    const scroll = (event: WheelEvent) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const { camera, picture, window, move } = latest.current;
      const [across, down] = event.shiftKey && !event.deltaX ? [event.deltaY, 0] : [event.deltaX, event.deltaY];
      move(
        (latest.current.camera = confined({ ...camera, x: camera.x - across, y: camera.y - down }, picture, window)),
      );
    };
    if (surface.current)
      select(surface.current).call(behaviour).on('dblclick.zoom', null).on('wheel.scroll', scroll, { passive: false });
  }, []);
  useLayoutEffect(() => {
    behaviour.scaleExtent([smallestScale(picture, window), LARGEST_SCALE]);
    if (surface.current) select(surface.current).call(behaviour.transform, toTransform(camera));
  }, [camera.k, camera.x, camera.y, picture, window]);
}
