import { useState } from 'preact/hooks';
import { grouped } from '../../server/text/wording.ts';
import { clamp } from '../layout/geometry.ts';
import { Field } from './controls.tsx';

interface NumberFieldProps {
  label: string;
  value: number | undefined;
  least: number;
  most: number;
  placeholder?: string;
  /** Unset: the field is empty. */
  onPick(value: number | undefined): void;
}

/** A whole number, typed or stepped with the arrow keys. Anything else is refused with the range. */
export function NumberField({ label, value, least, most, placeholder, onPick }: NumberFieldProps) {
  const [typed, setTyped] = useState<string>();
  const isValid = (text: string) => !text.trim() || (/^\s*\d+\s*$/.test(text) && +text >= least && +text <= most);
  const invalid = typed !== undefined && !isValid(typed);
  const onInput = (text: string) => {
    setTyped(text);
    if (isValid(text)) onPick(text.trim() ? Number(text) : undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    onInput(String(clamp((value ?? 0) + step, least, most)));
  };
  return (
    <div class="number">
      <Field
        label={label}
        value={typed ?? String(value ?? '')}
        placeholder={placeholder}
        invalid={invalid}
        onInput={onInput}
        onBlur={() => setTyped(undefined)}
        onKeyDown={onKeyDown}
      />
      {invalid && <div class="problem" role="alert">{`Enter ${least} to ${grouped(most)}`}</div>}
    </div>
  );
}
