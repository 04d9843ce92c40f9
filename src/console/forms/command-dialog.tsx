import { Button, Modal, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { CommandForm, type CommandFormProps } from './command-form.tsx';

interface Props<Values, Request, Result> extends Omit<
  CommandFormProps<Values, Request, Result>,
  'submitLabel' | 'onSent' | 'onBack'
> {
  /** On the button that opens the dialog. It is also the default for the next two. */
  readonly label: string;
  readonly title?: string;
  readonly submitLabel?: string;
  readonly button?: ButtonProps;
}

/** A button that opens a command's form in a dialog, which closes on success. */
export function CommandDialog<Values extends Record<string, unknown>, Request, Result>({
  label,
  title = label,
  submitLabel = label,
  button,
  ...form
}: Props<Values, Request, Result>): ReactNode {
  const [isOpen, { open, close }] = useDisclosure(false, { onOpen: form.command.reset });
  return (
    <>
      <Button variant="default" {...button} onClick={open}>
        {label}
      </Button>
      {/* The second half of a double click on the button lands outside the dialog. */}
      <Modal opened={isOpen} onClose={close} title={title} closeOnClickOutside={false}>
        <CommandForm {...form} submitLabel={submitLabel} onSent={close} onBack={close} />
      </Modal>
    </>
  );
}
