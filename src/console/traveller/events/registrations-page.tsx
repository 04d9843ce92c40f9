import { Card, Text } from '@mantine/core';
import { IconIdBadge2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { LinkButton } from '../../ui/link-button.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { useCursor } from '../../ui/pager.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { CancelRegistration } from './cancel-registration.tsx';
import { formatPeriod } from './event.tsx';

const columns: Column<ItemOf<'/registrations'>>[] = [
  {
    title: 'Event',
    cell: ({ eventId, event }) => (
      <>
        <TextLink to={`/events/${eventId}`}>{event.title}</TextLink>
        <Text size="xs" c="dimmed">
          {formatPeriod(event)}
        </Text>
      </>
    ),
  },
  { title: 'Attendee', isMinor: true, cell: ({ name }) => name ?? 'Erased' },
  { title: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
  {
    title: 'Actions',
    align: 'right',
    isMinor: true,
    cell: (registration) => <CancelRegistration registration={registration} />,
  },
];

export default function RegistrationsPage(): ReactNode {
  const read = useRead('/registrations', { query: { cursor: useCursor() } }, { live: true });
  const browse = <LinkButton to="/events">Browse events</LinkButton>;
  return (
    <Page title="Registrations" description="Your places at events, newest first.">
      <Card>
        <PagedTable
          label="Registrations"
          read={read}
          rowKey={({ id }) => id}
          columns={columns}
          empty={<Empty icon={IconIdBadge2} title="No registrations yet" action={browse} />}
        />
      </Card>
    </Page>
  );
}
