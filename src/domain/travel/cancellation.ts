import { z } from 'zod';
import { processor, refuse } from '../../kernel/index.ts';
import { refundCancellation } from '../payments/published.ts';
import { money } from '../shared/money.ts';
import { publishedReason } from '../shared/text.ts';
import { booking, status } from './booking.ts';
import { holdsFor } from './holds.ts';
import { release } from './inventory.ts';
import { cancellationFeeAt } from './pricing.ts';

const notConfirmed = { not_confirmed: 'Only a confirmed booking can be cancelled.' };

export const cancelBooking = booking.command('cancel', {
  route: 'POST bookings/{id}/cancellation',
  summary: 'Cancel a confirmed booking',
  access: 'owner',
  input: z.strictObject({
    reason: publishedReason,
    expectedFee: money.optional().describe('The fee from the preview: a higher one is refused'),
  }),
  refusals: { ...notConfirmed, fee_changed: 'The fee has risen since the preview.' },
  answer: z.object({ status }),
  decide({ status, userId, items, totalAmount, currency }, { reason, expectedFee }, { id, now }) {
    if (status !== 'confirmed') return refuse('not_confirmed');
    const cancellationFee = cancellationFeeAt(items, now);
    if (
      expectedFee &&
      (expectedFee.amount < cancellationFee || expectedFee.currency !== currency)
    ) {
      return refuse('fee_changed');
    }
    const sums = { cancellationFee, refundAmount: totalAmount - cancellationFee, currency };
    const data = { bookingId: id, userId, reason, ...sums, originalPaymentId: id };
    return [{ type: 'BookingCancelled', data }];
  },
});

export const previewCancellation = booking.query('previewCancellation', {
  route: 'GET bookings/{id}/cancellation',
  summary: 'See what cancelling would cost now',
  access: 'owner',
  refusals: notConfirmed,
  output: z.object({ cancellationFee: money, refundAmount: money }),
  show({ state: { status, items, totalAmount, currency } }, _, { now }) {
    if (status !== 'confirmed') return refuse('not_confirmed');
    const fee = cancellationFeeAt(items, now);
    return {
      cancellationFee: { amount: fee, currency },
      refundAmount: { amount: totalAmount - fee, currency },
    };
  },
});

export const undoCancelled = processor('undo-cancelled', {
  source: booking,
  on: {
    async BookingCancelled(
      { data: { bookingId, originalPaymentId, refundAmount } },
      { recall, attempt, send },
    ) {
      const { items } = (await recall(booking, bookingId)).state;
      await Promise.all([
        // A month whose books are closed refuses, and has nothing left to sell.
        ...holdsFor(items).map(({ id }) =>
          attempt(release, id, { bookingId, reason: 'cancelled' }),
        ),
        refundAmount > 0 && send(refundCancellation, originalPaymentId, { amount: refundAmount }),
      ]);
    },
  },
});
