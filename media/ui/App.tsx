/** Listens to the host, keeps the user's choices, and shows the job or says why there is none. */
import { useEffect, useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import type { ShownFile } from '../model/messages.ts';
import { hasJob, Model } from '../model/model.ts';
import { selectAt } from '../model/selection.ts';
import { Icon } from './controls.tsx';
import { JobView } from './JobView.tsx';
import { Prose } from './Prose.tsx';
import { stateFor, type Host, type PanelState } from './state.ts';

interface Shown {
  state: PanelState;
  file?: ShownFile;
  /** The job as it is written. */
  model?: Model;
  trouble?: string;
}

function atCursor(shown: Shown, cursor: number | undefined): Shown {
  const selection = shown.model && cursor !== undefined && selectAt(shown.model, cursor);
  return selection ? { ...shown, state: { ...shown.state, selection } } : shown;
}

function whyEmpty({ snapshot }: ShownFile): string {
  const hint =
    'A job needs a source and a step that reads it, such as `source numbers (sequence) |> sink out (print)`.';
  return (!hasJob(snapshot) || !snapshot.complete ? snapshot.findings[0]?.message : undefined) ?? hint;
}

export function App({ host }: { host: Host }) {
  const [{ state, file, model, trouble }, setShown] = useState<Shown>({ state: host.state });
  const [error, recover] = useErrorBoundary() as [unknown, () => void];
  useLayoutEffect(() => {
    host.listen((message) => {
      if (message.type === 'trouble') return setShown((shown) => ({ ...shown, trouble: message.message }));
      if (message.type === 'cursor') return setShown((shown) => atCursor(shown, message.cursor));
      const { file, cursor } = message;
      const model = hasJob(file.snapshot) ? new Model(file.snapshot) : undefined;
      setShown(({ state }) => atCursor({ state: stateFor(file.uri, state), file, model }, cursor));
    });
  }, []);
  useEffect(() => void (error && recover()), [file]);
  useEffect(() => host.editor?.save(state), [state]);
  const { view, selection, whatIf, step, phase } = state;
  useEffect(
    () => host.editor?.post({ type: 'viewpoint', viewpoint: { view, selection, whatIf, step, phase } }),
    [view, selection, whatIf, step, phase],
  );

  const update = (change: (state: PanelState) => Partial<PanelState>) =>
    setShown((shown) => ({ ...shown, state: { ...shown.state, ...change(shown.state) } }));
  const banner = (text: string) => (
    <div class="note" role="alert">
      <Icon name="warning" />
      <span>
        <Prose>{text}</Prose>
      </span>
    </div>
  );
  if (error) return banner(`Sluice could not draw this job: ${String(error)}. It tries again after the next edit.`);
  return (
    <>
      {trouble && banner(trouble)}
      {file && model?.plan.summary.operators ? (
        <JobView key={file.uri} file={file} written={model} state={state} update={update} editor={host.editor} />
      ) : (
        file && (
          <div class="empty">
            <h1>{`Nothing to draw in ${file.name}`}</h1>
            <p class="muted">
              <Prose>{whyEmpty(file)}</Prose>
            </p>
          </div>
        )
      )}
    </>
  );
}
