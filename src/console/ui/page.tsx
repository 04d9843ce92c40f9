import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { IconArrowLeft } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface Props {
  readonly title: string;
  readonly description?: ReactNode;
  /** Beside the title. */
  readonly badge?: ReactNode;
  readonly actions?: ReactNode;
  readonly back?: { readonly to: string; readonly label: string };
  readonly children: ReactNode;
}

export function Page({ title, description, badge, actions, back, children }: Props): ReactNode {
  return (
    <Stack gap="lg">
      <title>{`${title} · Waybill`}</title>
      <Group justify="space-between" align="flex-end">
        <Stack gap={4} align="flex-start">
          {back && (
            <Anchor component={Link} to={back.to} size="sm">
              <Group component="span" gap={4}>
                <IconArrowLeft size={14} aria-hidden />
                {back.label}
              </Group>
            </Anchor>
          )}
          <Group gap="sm">
            <Title order={1}>{title}</Title>
            {badge}
          </Group>
          {description && <Text c="dimmed">{description}</Text>}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}
