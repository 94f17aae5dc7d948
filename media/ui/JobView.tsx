/** The panel's parts, put together for one job. */
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { LimitExceeded } from '../../server/flink/limits.ts';
import type { Span, WhatIf } from '../../server/protocol.ts';
import type { View } from '../model/view.ts';
import { MARGIN } from '../layout/camera.ts';
import type { ShownFile } from '../model/messages.ts';
import { Model } from '../model/model.ts';
import { notesOn } from '../words/notes.ts';
import { resolve, sourceOf, type Selection } from '../model/selection.ts';
import { isLayer } from '../model/view.ts';
import { drawScene, titleOf } from '../views/index.ts';
import { countChanges, differenceFrom, NO_WHAT_IF } from '../model/whatIf.ts';
import { Canvas } from './Canvas.tsx';
import { Icon, Tabs } from './controls.tsx';
import { Details } from './Details.tsx';
import { Header } from './Header.tsx';
import { Prose } from './Prose.tsx';
import { Search } from './Search.tsx';
import type { Host, PanelState } from './state.ts';
import { Toolbar } from './Toolbar.tsx';
import { useSize } from './useSize.ts';
import { WhatIfBar } from './WhatIfBar.tsx';

const TABS = { graph: 'Graph', slots: 'Slots', schedule: 'Schedule', failover: 'Failover' };

function tryOut(written: Model, whatIf: WhatIf): { model: Model; refusal?: string } {
  try {
    return { model: countChanges(whatIf) ? new Model(written.snapshot, whatIf) : written };
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    return { model: written, refusal: `These settings are not shown. ${error.message}` };
  }
}

interface JobViewProps {
  file: ShownFile;
  written: Model;
  state: PanelState;
  update(change: (state: PanelState) => Partial<PanelState>): void;
  editor: Host['editor'];
}

export function JobView({ file, written, state, update, editor }: JobViewProps) {
  const { view, selection, step, phase } = state;
  const { job, complete, readOnly } = written.snapshot;
  const whatIf = useMemo(() => differenceFrom(job, state.whatIf), [written, state.whatIf]);
  // A setting that the file has taken over is no longer tried, or undoing the edit would bring it back.
  useLayoutEffect(() => {
    if (complete && countChanges(whatIf) < countChanges(state.whatIf)) update(() => ({ whatIf }));
  }, [whatIf]);
  const { model, refusal } = useMemo(() => tryOut(written, whatIf), [written, whatIf]);
  const focus = useMemo(() => resolve(model, selection), [model, selection]);

  const stage = useRef<HTMLElement>(null);
  const window = useSize(stage);
  const width = (window?.width ?? 0) - 2 * MARGIN;
  const context = useMemo(() => ({ model, focus, width, step, phase }), [model, focus, width, step, phase]);
  const scene = useMemo(() => window && drawScene(view, context), [view, context]);

  const show = (view: View) => update(({ layer }) => ({ view, layer: isLayer(view) ? view : layer }));
  const reveal = (span: Span | undefined, takeFocus = false) =>
    span && !readOnly && editor?.post({ type: 'reveal', span, takeFocus });
  const select = (selection: Selection | undefined, open?: boolean) => {
    update(() => ({ selection }));
    reveal(sourceOf(model, resolve(model, selection)), open);
  };
  return (
    <>
      <Header
        name={file.name}
        model={model}
        written={written}
        showsWhatIf={state.showsWhatIf}
        onWhatIf={() => update(({ showsWhatIf }) => ({ showsWhatIf: !showsWhatIf, whatIf: NO_WHAT_IF }))}
        onExport={editor && ((format) => editor.post({ type: 'export', format }))}
      />
      {state.showsWhatIf && (
        <WhatIfBar
          written={written}
          model={model}
          focus={focus}
          whatIf={whatIf}
          onChange={(whatIf) => update(() => ({ whatIf: differenceFrom(job, whatIf) }))}
          onApply={editor && !readOnly ? () => editor.post({ type: 'apply', whatIf }) : undefined}
        />
      )}
      {[...(refusal ? [refusal] : []), ...notesOn(model)].map((note) => (
        <div class="note">
          <Icon name="info" />
          <span>
            <Prose>{note}</Prose>
          </span>
        </div>
      ))}
      <nav>
        <Tabs
          label="Views"
          choices={TABS}
          value={isLayer(view) ? 'graph' : view}
          onPick={(tab) => show(tab === 'graph' ? state.layer : tab)}
        >
          <div class="toolbar row">
            <Toolbar view={view} context={context} set={(change) => update(() => change)} />
          </div>
        </Tabs>
        <Search model={model} onSelect={select} />
      </nav>
      <div class="panes">
        <div class="picture">
          {scene?.headline && (
            <p class="headline" aria-live="polite">
              <Prose>{scene.headline}</Prose>
            </p>
          )}
          <main ref={stage}>
            {scene && window && (
              <Canvas
                key={view}
                label={titleOf(view)}
                scene={scene}
                window={window}
                selectionId={JSON.stringify(selection ?? '')}
                savedCamera={state.cameras[view]}
                onCamera={(camera) => update(({ cameras }) => ({ cameras: { ...cameras, [view]: camera } }))}
                onSelect={select}
              />
            )}
          </main>
        </div>
        <Details
          model={model}
          focus={focus}
          remarks={scene?.remarks ?? []}
          isGraph={isLayer(view)}
          isOpen={state.showsDetails}
          onToggle={() => update(({ showsDetails }) => ({ showsDetails: !showsDetails }))}
          onSelect={(selection, view) => {
            update(() => ({ selection }));
            if (view) show(view);
          }}
          onReveal={reveal}
        />
      </div>
    </>
  );
}
