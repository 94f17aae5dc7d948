/** Settings to try. The panel plans them itself, and only Apply touches the file. */
import type { ComponentChildren, ComponentProps } from 'preact';
import { CONFIG_OPTIONS, setting, type ConfigKey } from '../../server/job/configOptions.ts';
import type { StreamNode } from '../../server/flink/streamGraph.ts';
import type { WhatIf } from '../../server/protocol.ts';
import { count } from '../../server/text/wording.ts';
import { shortName, taskNumber } from '../words/labels.ts';
import type { Model } from '../model/model.ts';
import type { Focus } from '../model/selection.ts';
import { strategiesToTry } from '../model/strategies.ts';
import { countChanges, NO_WHAT_IF } from '../model/whatIf.ts';
import { Button, Dropdown, Field } from './controls.tsx';
import { NumberField } from './NumberField.tsx';

const MOST = { parallelism: 32_768, taskManagers: 100_000, slots: 10_000 };

const Labelled = ({ label, title, children }: { label: string; title: string; children: ComponentChildren }) => (
  <div class="setting" title={title}>
    <span>{label}</span>
    {children}
  </div>
);

const NumberSetting = ({ title, ...field }: { title: string } & Omit<ComponentProps<typeof NumberField>, 'least'>) => (
  <Labelled label={field.label} title={title}>
    <NumberField {...field} least={1} />
  </Labelled>
);

const canBeParallel = ({ operator }: StreamNode) => !operator.nonParallel && operator.role !== 'tagger';

interface WhatIfBarProps {
  model: Model;
  /** The job without the settings that are tried. */
  written: Model;
  focus: Focus;
  whatIf: WhatIf;
  onChange(whatIf: WhatIf): void;
  /** Unset where there is no file to edit. */
  onApply?(): void;
}

export function WhatIfBar({ model, written, focus, whatIf, onChange, onApply }: WhatIfBarProps) {
  const { config, taskManagers } = model.plan.job;
  const configure = (key: ConfigKey) => (value: string | number | boolean | undefined) =>
    onChange({ ...whatIf, config: { ...whatIf.config, [key]: value } });
  const chosen = (focus.node ? [focus.node] : (focus.vertex?.operators ?? [])).filter(canBeParallel);
  const setParallelism = (value: number | undefined) => {
    const steps = new Set(chosen.map((node) => node.operator.call));
    const others = Object.entries(whatIf.parallelism).filter(([step]) => !steps.has(step));
    const tried = value === undefined ? [] : [...steps].map((step) => [step, value] as const);
    onChange({ ...whatIf, parallelism: Object.fromEntries([...others, ...tried]) });
  };
  const changes = countChanges(whatIf);
  return (
    <section class="what-if" aria-label="What if">
      <NumberSetting
        label="Default parallelism"
        title="parallelism.default"
        value={setting(config, 'parallelism.default')}
        most={MOST.parallelism}
        onPick={configure('parallelism.default')}
      />
      {chosen[0] ? (
        <NumberSetting
          label={`Parallelism of ${focus.node ? shortName(focus.node) : `task ${taskNumber(focus.vertex!)}`}`}
          title="Of what is selected in the picture"
          value={chosen[0].parallelism}
          most={MOST.parallelism}
          onPick={setParallelism}
        />
      ) : (
        <Labelled label="Parallelism of…" title="Select an operator or a task in the picture">
          <Field
            label="Parallelism"
            value=""
            placeholder={focus.vertex ? 'always 1' : 'the selection'}
            disabled
            onInput={() => {}}
          />
        </Labelled>
      )}
      <NumberSetting
        label="TaskManagers"
        title="taskManagers"
        value={taskManagers}
        placeholder="as needed"
        most={MOST.taskManagers}
        onPick={(taskManagers) => onChange({ ...whatIf, taskManagers })}
      />
      <NumberSetting
        label="Slots in each"
        title="taskmanager.numberOfTaskSlots"
        value={setting(config, 'taskmanager.numberOfTaskSlots')}
        most={MOST.slots}
        onPick={configure('taskmanager.numberOfTaskSlots')}
      />
      {strategiesToTry(model.plan).map(({ key, label, choices, valueIn }) => (
        <Labelled key={key} label={label} title={`${key}: ${CONFIG_OPTIONS[key].doc}`}>
          <Dropdown
            label={label}
            choices={Object.fromEntries(
              choices.map((choice) => [choice, String(choice).replace('ALL_EXCHANGES_', '')]),
            )}
            value={String(valueIn(model.plan))}
            onPick={(picked) =>
              configure(key)(choices.find((choice) => String(choice) === picked && choice !== valueIn(written.plan)))
            }
          />
        </Labelled>
      ))}
      <div class="actions row">
        <span class="muted grow">
          {changes
            ? `Trying ${count(changes, 'change')}. The file is as it was.`
            : 'Change a setting to see its effect.'}
        </span>
        <Button label="Reset" disabled={!changes} onClick={() => onChange(NO_WHAT_IF)} />
        {onApply && <Button label="Apply to file" primary disabled={!changes} onClick={onApply} />}
      </div>
    </section>
  );
}
