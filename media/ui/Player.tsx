import { useEffect, useState } from 'preact/hooks';
import { grouped } from '../../server/text/wording.ts';
import { Button } from './controls.tsx';

const TICK_MS = 600;
/** A longer run plays several steps a tick. */
const MOST_TICKS = 100;

interface PlayerProps {
  /** What one step is, such as "event". */
  noun: string;
  first: number;
  last: number;
  /** Unset: the whole run is shown, and not a moment of it. */
  position: number | undefined;
  onMove(position: number): void;
  /** Back to the whole run, or to the moment that the view chooses. */
  onReset?(): void;
}

export function Player({ noun, first, last, position, onMove, onReset }: PlayerProps) {
  const [isPlaying, setPlaying] = useState(false);
  const at = Math.min(position ?? first, last);
  useEffect(() => {
    if (!isPlaying || at >= last) return setPlaying(false);
    const timer = setTimeout(() => onMove(Math.min(last, at + Math.ceil(last / MOST_TICKS))), TICK_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, at, last]);
  const go = (to: number, plays = false) => {
    setPlaying(plays);
    onMove(Math.max(first, Math.min(to, last)));
  };
  const reset = () => {
    setPlaying(false);
    onReset?.();
  };
  return (
    <div class="player row">
      <Button
        icon={isPlaying ? 'debug-pause' : 'play'}
        label={isPlaying ? 'Pause' : 'Play'}
        onClick={() => go(at < last ? at : first, !isPlaying)}
      />
      <Button icon="chevron-left" label={`Previous ${noun}`} onClick={() => go(at - 1)} />
      <Button icon="chevron-right" label={`Next ${noun}`} onClick={() => go(at + 1)} />
      <input
        type="range"
        aria-label={noun}
        min={first}
        max={last}
        value={at}
        onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
      />
      <span class="muted">
        {position === undefined ? `${grouped(last)} ${noun}s` : `${noun} ${grouped(at)} of ${grouped(last)}`}
      </span>
      {onReset && <Button icon="close" label="Stop stepping" onClick={reset} />}
    </div>
  );
}
