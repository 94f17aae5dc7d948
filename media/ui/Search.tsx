import { useEffect, useRef, useState } from 'preact/hooks';
import { grouped } from '../../server/text/wording.ts';
import type { Model } from '../model/model.ts';
import { search, selectOperator, type Selection } from '../model/selection.ts';
import { Field } from './controls.tsx';

/** Selects the first match as the user types; Enter and Shift+Enter go through the others. */
export function Search({ model, onSelect }: { model: Model; onSelect(selection: Selection): void }) {
  const [{ query, place }, set] = useState({ query: '', place: 0 });
  const go = (query: string, wanted: number) => {
    const found = search(model, query);
    const place = found.length && (wanted + found.length) % found.length;
    set({ query, place });
    if (found[place]) onSelect(selectOperator(model, found[place]));
  };
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== 'f' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      box.current?.querySelector<HTMLElement>('vscode-text-field')?.focus();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  const matches = search(model, query).length;
  return (
    <div ref={box} class="search row" role="search">
      <span class={matches ? 'matches muted' : 'matches'} aria-live="polite">
        {query.trim() && (matches ? `${grouped(Math.min(place + 1, matches))} of ${grouped(matches)}` : 'No match')}
      </span>
      <Field
        label="Find an operator by name, kind, uid or id"
        placeholder="Find operator"
        icon="search"
        value={query}
        onInput={(query) => go(query, 0)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === 'Enter') go(query, place + (shiftKey ? -1 : 1));
          if (key === 'Escape') go('', 0);
        }}
      />
    </div>
  );
}
