import { ActionIcon, Box, Group, Text } from '@mantine/core';
import { IconLogout, IconUserCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { usePerson } from '../session/session.ts';

export function SignedInAs({ onSignOut }: { onSignOut: () => void }): ReactNode {
  const { name, isStaff } = usePerson();
  return (
    <Group p="md" gap="xs" wrap="nowrap">
      <IconUserCircle size={32} stroke={1.25} aria-hidden />
      <Box flex={1} miw={0}>
        <Text size="sm" fw={600} truncate title={name}>
          {name}
        </Text>
        <Text size="xs" c="dimmed">
          {isStaff ? 'Staff' : 'Traveller'}
        </Text>
      </Box>
      <ActionIcon
        variant="default"
        size="lg"
        aria-label="Sign out"
        title="Sign out"
        onClick={() => onSignOut()}
      >
        <IconLogout size={18} stroke={1.75} aria-hidden />
      </ActionIcon>
    </Group>
  );
}
