import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommand } from '../api/use-command.ts';
import { useRead } from '../api/use-read.ts';
import { CommandButton } from '../forms/command-button.tsx';
import { CommandDialog } from '../forms/command-dialog.tsx';
import { TextField } from '../forms/fields.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';

interface Shared {
  readonly route: '/bookings/{id}' | '/accounts/{id}';
  readonly id: string;
}

/** For the owner: who else may read this. */
export function SharingPanel({ route, id }: Shared): ReactNode {
  const readers = useRead(`${route}/shares`, { path: { id } });
  const share = useCommand('post', `${route}/shares`, { done: 'Shared' });
  return (
    <Panel title="Sharing" description="People that you share with can look, and change nothing.">
      <Loaded read={readers}>
        {({ items }) =>
          items.map(({ sub }) => <Reader key={sub} route={route} id={id} sub={sub} />)
        }
      </Loaded>
      <Group gap="xs">
        <CommandDialog
          label="Share"
          title="Share with someone"
          command={share}
          initial={{ sub: '' }}
          request={(body) => ({ path: { id }, body })}
        >
          <TextField
            name="sub"
            label="Their Waybill id"
            description="They will find it under Your data."
            data-autofocus
          />
        </CommandDialog>
        <CopyButton text={location.origin + location.pathname}>Copy link</CopyButton>
      </Group>
    </Panel>
  );
}

function Reader({ route, id, sub }: Shared & { sub: string }): ReactNode {
  const unshare = useCommand('post', `${route}/shares/revocation`, { done: 'No longer shared' });
  return (
    <Group justify="space-between" wrap="nowrap">
      <Text size="sm">{sub}</Text>
      <CommandButton
        command={unshare}
        request={{ path: { id }, body: { sub } }}
        aria-label={`Remove ${sub}`}
        size="xs"
        flex="none"
      >
        Remove
      </CommandButton>
    </Group>
  );
}
