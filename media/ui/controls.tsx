/** The only module that knows @vscode/webview-ui-toolkit, which is archived and may have to be replaced. */
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodePanels,
  vsCodePanelTab,
  vsCodePanelView,
  vsCodeRadio,
  vsCodeRadioGroup,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren } from 'preact';

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodePanels(),
  vsCodePanelTab(),
  vsCodePanelView(),
  vsCodeRadio(),
  vsCodeRadioGroup(),
  vsCodeTextField(),
);

const element = (name: string, props: Record<string, unknown>, ...children: ComponentChildren[]) =>
  h(`vscode-${name}`, props, ...children);

/** The toolkit also reports the values that it is given, and the events of controls inside a control. */
function onChange<Value extends string>(property: string, current: string, act: (value: Value) => void) {
  return ({ target, currentTarget }: Event) => {
    const value = currentTarget && (Reflect.get(currentTarget, property) as Value);
    if (target === currentTarget && value && value !== current) act(value);
  };
}

/** One of the Codicons that `icons.css` names. */
export const Icon = ({ name, slot }: { name: string; slot?: string }) => (
  <span class={`icon icon-${name}`} slot={slot} aria-hidden="true" />
);

interface ButtonProps {
  label: string;
  /** With one, the label is only its tooltip, unless the button has children too. */
  icon?: string;
  primary?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  onClick(): void;
  children?: ComponentChildren;
}

export function Button({ label, icon, primary, pressed, disabled = false, onClick, children }: ButtonProps) {
  const appearance = icon ? 'icon' : primary ? 'primary' : 'secondary';
  const props = {
    appearance,
    disabled,
    onClick: disabled ? undefined : onClick,
    class: pressed ? 'pressed' : '',
    'aria-pressed': pressed,
  };
  if (!icon) return element('button', props, label);
  return element(
    'button',
    { ...props, title: label, 'aria-label': label },
    <div class="row">
      <Icon name={icon} />
      {children}
    </div>,
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  /** By value: what the user reads. */
  choices: Record<Value, string>;
  value: Value;
  onPick(value: Value): void;
}

/** `children` are the content of the tab that is open. */
export function Tabs<Value extends string>(props: ChoiceProps<Value> & { children: ComponentChildren }) {
  const { label, choices, value, onPick, children } = props;
  const ids = Object.keys(choices) as Value[];
  return element(
    'panels',
    { 'aria-label': label, activeid: value, onChange: onChange('activeid', value, onPick) },
    ids.map((id) => element('panel-tab', { id }, choices[id])),
    ids.map((id) => element('panel-view', { id: `${id}-view` }, id === value && children)),
  );
}

export function Radios<Value extends string>({ label, choices, value, onPick }: ChoiceProps<Value>) {
  return element(
    'radio-group',
    { 'aria-label': label, value, onChange: onChange('value', value, onPick) },
    Object.entries<string>(choices).map(([choice, text]) =>
      element('radio', { value: choice, checked: choice === value }, text),
    ),
  );
}

export function Dropdown<Value extends string>({ label, choices, value, onPick }: ChoiceProps<Value>) {
  return element(
    'dropdown',
    { 'aria-label': label, position: 'below', value, onChange: onChange('value', value, onPick) },
    Object.entries<string>(choices).map(([choice, text]) =>
      element('option', { key: choice, value: choice, selected: choice === value }, text),
    ),
  );
}

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  icon?: string;
  disabled?: boolean;
  invalid?: boolean;
  onInput(value: string): void;
  onKeyDown?(event: KeyboardEvent): void;
  onBlur?(): void;
}

export function Field({ label, icon, invalid = false, disabled = false, onInput, ...props }: FieldProps) {
  return element(
    'text-field',
    {
      ...props,
      disabled,
      'aria-invalid': invalid,
      onInput: ({ currentTarget }: Event) => onInput((currentTarget as HTMLInputElement).value),
    },
    label,
    icon && <Icon name={icon} slot="start" />,
  );
}
