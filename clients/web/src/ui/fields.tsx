/** Forms and their fields. */

import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";

import { Button, useWork } from "./buttons.js";
import type { IconName } from "./icon.js";

const Submitting = createContext(false);

interface FormProps {
  /** Gets the named fields' values. A second submission waits for it, and a failure is explained. */
  onSubmit: (values: Record<string, string>, form: HTMLFormElement) => unknown;
  class?: string;
  children: ComponentChildren;
}

export function Form({ onSubmit, children, class: style = "stack" }: FormProps) {
  const { busy, run } = useWork();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const values = Object.fromEntries(new FormData(form)) as Record<string, string>;
    void run(() => onSubmit(values, form));
  };
  return (
    <form class={style} onSubmit={submit}>
      <Submitting.Provider value={busy}>{children}</Submitting.Provider>
    </form>
  );
}

/** The button of the `Form` that it is in. */
export function Submit(props: {
  class?: string;
  icon?: IconName;
  disabled?: boolean;
  children: ComponentChildren;
}) {
  return <Button type="submit" aria-busy={useContext(Submitting) || undefined} {...props} />;
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** One of some options. With `value` the caller holds the choice, and with `initial` the field does. */
interface Options<Value> {
  name: string;
  options: (readonly [value: Value, label: string])[];
  value?: Value;
  initial?: Value;
  onChange?: (value: Value) => unknown;
}

function useChosen<Value>({ options, value, initial, onChange }: Options<Value>) {
  const [own, setOwn] = useState(initial);
  const wanted = value ?? own;
  const choose = (next: Value) => {
    setOwn(next);
    onChange?.(next);
  };
  return [options.some(([each]) => each === wanted) ? wanted : options[0]?.[0], choose] as const;
}

/** Radio buttons in a row. */
export function Choice<Value extends string | number>(props: Options<Value> & { legend: string }) {
  const [chosen, choose] = useChosen(props);
  return (
    <fieldset class="choice">
      <legend>{props.legend}</legend>
      <div>
        {props.options.map(([value, label]) => (
          <label key={value}>
            <input
              type="radio"
              name={props.name}
              value={value}
              checked={value === chosen}
              onChange={() => choose(value)}
            />
            <span>{label}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Select<Value extends string | number>(
  props: Options<Value> & { "aria-label"?: string },
) {
  const [chosen, choose] = useChosen(props);
  const { name, options } = props;
  return (
    <select
      name={name}
      aria-label={props["aria-label"]}
      value={chosen}
      onChange={(event) => choose(options[event.currentTarget.selectedIndex][0])}
    >
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
