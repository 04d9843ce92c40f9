import { z } from 'zod';
import { processor, type NewEvent } from '../../kernel/index.ts';
import { abandonPayment } from '../payments/published.ts';
import { booking, failureReason, isSettled, type Booking, type FailureReason } from './booking.ts';

// The saga's commands. Each does nothing out of turn, so a late or repeated one is harmless.

const nothing = z.strictObject({});

export const startPayment = booking.command('startPayment', {
  input: nothing,
  ignoresRepeats: true,
  decide: ({ status }) =>
    status === 'requested'
      ? [
          { type: 'InventoryReserved', data: {} },
          { type: 'PaymentStarted', data: {} },
        ]
      : [],
});

export const confirmBooking = booking.command('confirm', {
  input: nothing,
  ignoresRepeats: true,
  decide({ status, userId, items, totalAmount, currency }, _, { id }) {
    if (status !== 'paymentProcessing') return [];
    const travelDetails = items.map(({ amount, fees, ...detail }) => detail);
    const data = { bookingId: id, userId, travelDetails, totalAmount, currency, paymentRef: id };
    return [{ type: 'BookingConfirmed', data }];
  },
});

export function compensation(
  bookingId: string,
  state: Booking,
  reason: FailureReason,
): NewEvent<typeof booking.events>[] {
  const { status, userId, totalAmount, currency } = state;
  if (isSettled(state) || status === 'compensating') return [];
  const mayBePaid = status === 'paymentProcessing';
  const data = { bookingId, userId, totalAmount, currency, reason, mayBePaid };
  return [{ type: 'CompensationStarted', data }];
}

export const startCompensation = booking.command('startCompensation', {
  input: z.strictObject({ reason: failureReason }),
  decide: (state, { reason }, { id }) => compensation(id, state, reason),
});

export const failBooking = booking.command('fail', {
  input: nothing,
  decide: ({ status, userId, failureReason: reason }, _, { id: bookingId }) =>
    status === 'compensating' && reason
      ? [{ type: 'BookingFailed', data: { bookingId, userId, reason } }]
      : [],
});

/** Outside the saga, because a charge can succeed long after the saga has ended. */
export const reverseUnwantedPayment = processor('reverse-unwanted-payment', {
  source: booking,
  on: {
    async CompensationStarted({ data }, { send }) {
      const { bookingId, userId, totalAmount: amount, currency, mayBePaid } = data;
      if (mayBePaid) await send(abandonPayment, bookingId, { userId, total: { amount, currency } });
    },
  },
});
