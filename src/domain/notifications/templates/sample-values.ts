import type { TemplateName } from '../notice.ts';

const name = 'Traveller One';

const ofBooking = {
  name,
  bookingId: 'booking-1',
  items: [
    {
      title: 'Double room',
      kind: 'hotel',
      location: 'Lisbon',
      from: '2040-07-10',
      to: '2040-07-13',
      quantity: 1,
      total: 'EUR 300.00',
    },
  ],
  total: 'EUR 300.00',
  paidBy: 'card',
};

const ofRegistration = {
  name,
  registrationId: 'registration-1',
  event: {
    id: 'event-1',
    title: 'Summer conference',
    location: 'Lisbon',
    starts: '2040-07-10 09:00 (Europe/Lisbon)',
    ends: '2040-07-10 17:00 (Europe/Lisbon)',
  },
};

/** Every variable that each template has. An edit is tried on these, and a preview shows them. */
export const sampleValues: Readonly<Record<TemplateName, object>> = {
  bookingConfirmed: ofBooking,
  bookingFailed: { ...ofBooking, reason: 'it was sold out' },
  bookingCancelled: { ...ofBooking, fee: 'EUR 60.00', refund: 'EUR 240.00' },
  bookingRefunded: { ...ofBooking, refund: 'EUR 240.00' },
  eventRegistered: ofRegistration,
  eventWaitlisted: ofRegistration,
  eventPromoted: ofRegistration,
  eventReminder: ofRegistration,
  eventCancelled: ofRegistration,
};
