import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead } from '../../api/use-read.ts';
import { formatDays, formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import { inWords } from '../../format/words.ts';
import { tripDays, tripName, type Booking } from '../../traveller/bookings/booking.ts';
import { CancellationPanel } from '../../traveller/bookings/cancellation-panel.tsx';
import { extentOf, OfferHeading } from '../../traveller/offers.tsx';
import { Columns } from '../../ui/columns.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { PaymentPanel } from '../payments/payment-panel.tsx';
import { LettersPanel } from '../triage/letters-panel.tsx';
import { RetryOrCompensate } from './retry-or-compensate.tsx';
import { TimelinePanel } from './timeline-panel.tsx';

const settled = ['confirmed', 'failed', 'cancelled'];

export default function BookingPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead('/bookings/{id}', { path: { id } }, { live: true });
  const { data } = read;
  return (
    <Page
      title={data ? tripName(data) : 'Booking'}
      description={data && `${formatDays(tripDays(data))} · ${id}`}
      badge={data && <StatusBadge status={data.status} size="lg" />}
      actions={data && !settled.includes(data.status) && <RetryOrCompensate id={id} />}
      back={{ to: '/staff/bookings', label: 'Find a booking' }}
    >
      <Loaded read={read}>
        {(booking) => (
          <>
            <LettersPanel of={{ bookingId: id }} isHiddenIfEmpty />
            <Columns aside={<Summary booking={booking} />}>
              <TimelinePanel id={id} />
            </Columns>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ booking }: { booking: Booking }): ReactNode {
  const { id, status, items, traveller, userId, failureReason, cancellationFee } = booking;
  return (
    <>
      <Panel title="Booking">
        {items.map((item, index) => (
          <div key={index}>
            <OfferHeading offer={item}>
              <Text size="sm" c="dimmed">
                <TextLink to={`/staff/offers/${item.offerId}?month=${item.from.slice(0, 7)}`}>
                  {formatDays(item)}
                </TextLink>{' '}
                · {extentOf(item.kind, item)}
              </Text>
            </OfferHeading>
          </div>
        ))}
        <Facts
          of={{
            Traveller: traveller?.name ?? 'Erased',
            Email: traveller?.email,
            Phone: traveller?.phone,
            'Booked by': userId,
            'Booked at': formatInstant(booking.requestedAt),
            Total: formatMoney(booking.total),
            Failure: failureReason && inWords(failureReason),
            'Cancellation fee': cancellationFee && formatMoney(cancellationFee),
            Notifications: (
              <TextLink to={`/staff/notifications?bookingId=${id}`}>Delivery log</TextLink>
            ),
          }}
        />
      </Panel>
      <PaymentPanel bookingId={id} />
      {status === 'confirmed' && <CancellationPanel id={id} />}
    </>
  );
}
