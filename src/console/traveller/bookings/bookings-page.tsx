import { Card, Text } from '@mantine/core';
import { IconTicket } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { formatDays, formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import { usePerson } from '../../session/session.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { LinkButton } from '../../ui/link-button.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { useCursor } from '../../ui/pager.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { tripDays, tripName, type Booking } from './booking.ts';

const columns: Column<Booking>[] = [
  {
    title: 'Trip',
    cell: (booking) => (
      <>
        <TextLink to={`/bookings/${booking.id}`}>{tripName(booking)}</TextLink>
        <Text size="xs" c="dimmed">
          {formatDays(tripDays(booking))}
        </Text>
      </>
    ),
  },
  { title: 'Traveller', isMinor: true, cell: ({ traveller }) => traveller?.name ?? 'Erased' },
  { title: 'Booked', isMinor: true, cell: ({ requestedAt }) => formatInstant(requestedAt) },
  { title: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
  { title: 'Total', align: 'right', cell: ({ total }) => formatMoney(total) },
];

export default function BookingsPage(): ReactNode {
  const bookings = useRead('/bookings', { query: { cursor: useCursor() } }, { live: true });
  const whose = usePerson().isStaff ? "Everyone's trips" : 'Your trips, and those shared with you';
  return (
    <Page title="Bookings" description={`${whose}, newest first.`}>
      <Card>
        <PagedTable
          label="Bookings"
          read={bookings}
          rowKey={({ id }) => id}
          columns={columns}
          empty={
            <Empty
              icon={IconTicket}
              title="No bookings yet"
              action={<LinkButton to="/search">Find a trip</LinkButton>}
            />
          }
        />
      </Card>
    </Page>
  );
}
