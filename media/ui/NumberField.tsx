import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { grouped } from '../../server/text/wording.ts';
import { clamp } from '../layout/geometry.ts';
import { Field } from './controls.tsx';

export interface NumberFieldProps {
  label: string;
  value: number | undefined;
  least: number;
  most: number;
  placeholder?: string;
  /** Unset: the field is empty. */
  onPick(value: number | undefined): void;
  /** The text is out of range, so what was picked on the way to it, such as 9999 before 99999, must not stand. */
  onRefuse(valueBeforeTyping: number | undefined): void;
}

/** A whole number, typed or stepped with the arrow keys. Anything else stays in the field, refused with the range. */
export function NumberField({ label, value, least, most, placeholder, onPick, onRefuse }: NumberFieldProps) {
  const [typing, setTyping] = useState<{ text: string; before: number | undefined }>();
  const hasFocus = useRef(false);
  useLayoutEffect(() => void (hasFocus.current || setTyping(undefined)), [value]);
  const isValid = (text: string) => !text.trim() || (/^\s*\d+\s*$/.test(text) && +text >= least && +text <= most);
  const invalid = typing !== undefined && !isValid(typing.text);
  const onInput = (text: string) => {
    const before = typing ? typing.before : value;
    hasFocus.current = true;
    setTyping({ text, before });
    if (isValid(text)) onPick(text.trim() ? Number(text) : undefined);
    else onRefuse(before);
  };
  const onBlur = () => {
    hasFocus.current = false;
    if (!invalid) setTyping(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') setTyping(undefined);
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    onInput(String(clamp((value ?? 0) + step, least, most)));
  };
  return (
    <div class="number">
      <Field
        label={label}
        value={typing?.text ?? String(value ?? '')}
        placeholder={placeholder}
        invalid={invalid}
        onInput={onInput}
        onBlur={onBlur}
        onKeyDown={onKeyDown}
      />
      {invalid && <div class="problem" role="alert">{`Enter ${least} to ${grouped(most)}`}</div>}
    </div>
  );
}
