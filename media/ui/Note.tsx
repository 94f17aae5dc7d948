import type { ComponentChildren } from 'preact';
import { Icon } from './controls.tsx';
import { Prose } from './Prose.tsx';

interface NoteProps {
  text: string;
  tone?: 'info' | 'warning';
  /** `banner` runs across the top of the panel. */
  class?: 'banner';
  /** What the user can do about it. */
  children?: ComponentChildren;
}

export function Note({ text, tone = 'info', class: look, children }: NoteProps) {
  return (
    <div class={`note ${look ?? ''}`} role={tone === 'warning' ? 'alert' : undefined}>
      <span class={tone === 'warning' ? tone : undefined}>
        <Icon name={tone} />
      </span>
      <span>
        <Prose>{text}</Prose> {children}
      </span>
    </div>
  );
}
