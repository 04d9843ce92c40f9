import { processor, type Recorded } from '../../kernel/index.ts';
import { registration } from '../event-management/published.ts';
import { payment } from '../payments/published.ts';
import { booking } from '../travel/published.ts';
import { couriers } from './couriers.ts';
import { announce } from './delivering.ts';
import type { Notice } from './notice.ts';
import type { Tools } from './plans.ts';

type Subject = Pick<Notice, 'bookingId' | 'registrationId'>;
type News = Pick<Notice, 'template' | 'occasion' | 'refund'>;

/** Tells the owner of the event's stream. */
async function tell(
  { data, occurredAt, metadata }: Recorded<string, Subject>,
  news: News,
  tools: Tools,
): Promise<void> {
  const userId = metadata.acl?.owner;
  const { bookingId, registrationId } = data;
  if (userId) await announce({ userId, bookingId, registrationId, occurredAt, ...news }, tools);
}

export const announceBookings = processor('announce-bookings', {
  source: booking,
  uses: { couriers },
  on: {
    BookingConfirmed: (event, tools) => tell(event, { template: 'bookingConfirmed' }, tools),
    BookingFailed: (event, tools) => tell(event, { template: 'bookingFailed' }, tools),
    BookingCancelled(event, tools) {
      const refund = { amount: event.data.refundAmount, currency: event.data.currency };
      return tell(event, { template: 'bookingCancelled', refund }, tools);
    },
  },
});

export const announceRefunds = processor('announce-refunds', {
  source: payment,
  uses: { couriers },
  on: {
    RefundCompleted(event, tools) {
      const { refundId: occasion, amount, currency } = event.data;
      const refund = { amount, currency };
      return tell(event, { template: 'bookingRefunded', occasion, refund }, tools);
    },
  },
});

export const announceRegistrations = processor('announce-registrations', {
  source: registration,
  uses: { couriers },
  on: {
    AttendeeRegistered: (event, tools) =>
      tell(
        event,
        { template: event.data.fromWaitlist ? 'eventPromoted' : 'eventRegistered' },
        tools,
      ),
    AttendeeWaitlisted: (event, tools) => tell(event, { template: 'eventWaitlisted' }, tools),
    AttendeeReminded: (event, tools) =>
      tell(event, { template: 'eventReminder', occasion: event.id }, tools),
    AttendeeTurnedAway: (event, tools) => tell(event, { template: 'eventCancelled' }, tools),
  },
});
