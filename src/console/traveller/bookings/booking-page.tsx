import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead } from '../../api/use-read.ts';
import { formatDays, formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import { useMayChange } from '../../session/session.ts';
import { Columns } from '../../ui/columns.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { extentOf, OfferHeading } from '../offers.tsx';
import { SharingPanel } from '../sharing-panel.tsx';
import { BookingProgress } from './booking-progress.tsx';
import { tripDays, tripName, type Booking } from './booking.ts';
import { CancellationPanel } from './cancellation-panel.tsx';
import { PaymentPanel } from './payment-panel.tsx';

export default function BookingPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead('/bookings/{id}', { path: { id } }, { live: true });
  const { data } = read;
  return (
    <Page
      title={data ? tripName(data) : 'Booking'}
      description={data && formatDays(tripDays(data))}
      badge={data && <StatusBadge status={data.status} size="lg" />}
      back={{ to: '/bookings', label: 'Bookings' }}
    >
      <Loaded read={read}>{(booking) => <Details booking={booking} />}</Loaded>
    </Page>
  );
}

function Details({ booking }: { booking: Booking }): ReactNode {
  const { id, status, items, traveller, requestedAt } = booking;
  const mayChange = useMayChange(booking.userId);
  const aside = (
    <>
      <PaymentPanel booking={booking} />
      {mayChange && status === 'confirmed' && <CancellationPanel id={id} />}
      {mayChange && <SharingPanel route="/bookings/{id}" id={id} />}
    </>
  );
  return (
    <Columns aside={aside}>
      <BookingProgress booking={booking} />
      <Panel title="Itinerary">
        {items.map((item, index) => (
          <Group key={index} justify="space-between" align="flex-start">
            <OfferHeading offer={item}>
              <Text size="sm" c="dimmed">
                {formatDays(item)} · {extentOf(item.kind, item)}
              </Text>
            </OfferHeading>
            <Text fw={600} ml="auto">
              {formatMoney(item.total)}
            </Text>
          </Group>
        ))}
      </Panel>
      <Panel title="Details">
        <Facts
          of={{
            Traveller: traveller?.name ?? 'Erased',
            Email: traveller?.email,
            Phone: traveller?.phone,
            Booked: formatInstant(requestedAt),
            Reference: id,
          }}
        />
      </Panel>
    </Columns>
  );
}
