import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useCommand } from '../../api/use-command.ts';
import { CommandDialog } from '../../forms/command-dialog.tsx';
import { useMayChange } from '../../session/session.ts';

interface Props {
  readonly registration: ItemOf<'/events/{eventId}/registrations'>;
}

export function CancelRegistration({ registration }: Props): ReactNode {
  const { id, eventId, userId, status } = registration;
  const cancel = useCommand('post', '/events/{eventId}/registrations/{id}/cancellation', {
    done: 'Registration cancelled',
  });
  if (!useMayChange(userId) || status === 'cancelled') return null;
  return (
    <CommandDialog
      label="Cancel"
      title="Cancel this registration?"
      submitLabel="Cancel registration"
      button={{ size: 'xs' }}
      isDangerous
      command={cancel}
      initial={{}}
      request={() => ({ path: { eventId, id } })}
    >
      <Text size="sm">Its place goes to whoever is next on the waitlist.</Text>
    </CommandDialog>
  );
}
