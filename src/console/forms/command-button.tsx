import { Button, type ButtonProps } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { MouseEvent, ReactNode } from 'react';
import type { Command } from '../api/use-command.ts';

interface Props<Request, Result> extends ButtonProps {
  readonly command: Command<Request, Result>;
  readonly request: NoInfer<Request>;
  readonly 'aria-label'?: string;
}

/** For a command that needs no form and no second thought. */
export function CommandButton<Request, Result>({
  command,
  request,
  ...button
}: Props<Request, Result>): ReactNode {
  function send({ detail: clicks }: MouseEvent): void {
    // By the second click of two, another row's button may have moved under the pointer.
    if (clicks > 1) return;
    command.mutate(request, {
      onError: ({ message }) => notifications.show({ message, color: 'red' }),
    });
  }
  return <Button variant="default" loading={command.isPending} {...button} onClick={send} />;
}
