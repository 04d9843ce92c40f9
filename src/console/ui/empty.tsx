import { EmptyState } from '@mantine/core';
import { IconInbox, type Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface Props {
  readonly title: string;
  readonly icon?: Icon;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}

export function Empty({ title, icon: Icon = IconInbox, action, children }: Props): ReactNode {
  return (
    <EmptyState
      variant="light"
      py="xl"
      icon={<Icon stroke={1.5} aria-hidden />}
      title={title}
      description={children}
    >
      {action && <EmptyState.Actions>{action}</EmptyState.Actions>}
    </EmptyState>
  );
}
