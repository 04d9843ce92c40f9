import { Text, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Answer, Input, Method, PathFor } from '../../api/types.ts';
import { useCommand } from '../../api/use-command.ts';
import { CommandDialog } from '../../forms/command-dialog.tsx';
import { CommandForm } from '../../forms/command-form.tsx';
import { TextField } from '../../forms/fields.tsx';

/** Percent-encoded, this many of any script fit the `Audit-Reason` header. */
const longestReason = 160;

export const inRow: ButtonProps = { size: 'compact-sm', fz: 'xs' };
export const primary: ButtonProps = { variant: 'filled' };

type Reasoned<Values> = Values & { reason: string };

interface Props<M extends Exclude<Method, 'get'>, P extends PathFor<M>, Values> {
  readonly label: string;
  readonly title?: string;
  readonly submitLabel?: string;
  /** What will happen, said before it does. */
  readonly effect?: string;
  readonly call: readonly [method: M, route: P];
  readonly initial?: Values;
  readonly request: (values: Values, reason: string) => NoInfer<Input<P, M>>;
  readonly done: string;
  readonly onDone?: (answer: Answer<P, M>) => void;
  /** Everyday work, for which the reason may be left out. */
  readonly isRoutine?: boolean;
  readonly isDangerous?: boolean;
  /** A form in the page, in place of a button that opens a dialog. */
  readonly isInline?: boolean;
  readonly button?: ButtonProps;
  readonly children?: ReactNode | ((values: Values) => ReactNode);
}

/** A command by staff. It asks why, and sends the answer to the audit trail. */
export function Action<M extends Exclude<Method, 'get'>, P extends PathFor<M>, Values = object>(
  props: Props<M, P, Values>,
): ReactNode {
  const { label, title, effect, call, initial, request, done, onDone, children } = props;
  const form = {
    command: useCommand(...call, { done, onDone }),
    initial: { ...initial, reason: '' } as Reasoned<Values> & Record<string, unknown>,
    isDangerous: props.isDangerous,
    request({ reason, ...values }: Reasoned<Values>): Input<P, M> {
      const why = reason.trim();
      const header = why ? { 'Audit-Reason': encodeURIComponent(why) } : {};
      return Object.assign({ header }, request(values as Values, why));
    },
    children: (values: Values): ReactNode => (
      <>
        {effect && <Text size="sm">{effect}</Text>}
        {typeof children === 'function' ? children(values) : children}
        <TextField
          name="reason"
          label="Reason"
          description="The audit trail keeps it for good, so leave out anything personal."
          optional={props.isRoutine}
          maxLength={longestReason}
          pattern=".*\S.*"
          autoComplete="off"
          data-autofocus
        />
      </>
    ),
  };
  return props.isInline ? (
    <CommandForm {...form} submitLabel={label} />
  ) : (
    <CommandDialog
      {...form}
      label={label}
      title={title}
      submitLabel={props.submitLabel}
      button={props.button}
    />
  );
}
