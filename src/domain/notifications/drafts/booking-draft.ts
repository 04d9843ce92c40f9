import { digest, type Reader } from '../../../kernel/index.ts';
import { booking, traveller } from '../../travel/published.ts';
import type { Draft, Notice } from '../notice.ts';
import { moneyText } from './money-text.ts';

const reasons = {
  soldOut: 'it was sold out',
  paymentDeclined: 'the card was declined',
  insufficientFunds: 'there was not enough in the wallet',
  timeout: 'it could not be settled in time',
};

export async function bookingDraft(
  notice: Notice,
  { read, recall, reveal }: Reader,
): Promise<Draft> {
  const { template, bookingId = '', refund } = notice;
  // The other two say only what was fixed when the booking was requested.
  const needsOutcome = template === 'bookingFailed' || template === 'bookingCancelled';
  const { state, acl } = await (needsOutcome ? read : recall)(booking, bookingId);
  const { items, totalAmount, currency, failureReason, cancellationFee = 0 } = state;
  const priced = (amount: number): string => moneyText({ amount, currency });

  return {
    // A payment taken by a command on the bus may have no booking.
    recipient: async () => (acl ? reveal(state.traveller, traveller) : undefined),
    values: {
      bookingId,
      items: items.map(({ title, kind, location, from, to, quantity, amount }) => {
        return { title, kind, location, from, to, quantity, total: priced(amount) };
      }),
      total: priced(totalAmount),
      paidBy: state.payment.method,
      ...(failureReason && { reason: reasons[failureReason] }),
      ...(refund && { refund: moneyText(refund) }),
      ...(template === 'bookingCancelled' && { fee: priced(cancellationFee) }),
    },
    ...(template === 'bookingConfirmed' && {
      calendar: {
        madeAt: notice.occurredAt,
        appointments: items.map(({ title, location, from, to }, index) => {
          const uid = digest(bookingId, state.requestedAt, index);
          return { uid, title, location, from, to, description: `Booking ${bookingId}` };
        }),
      },
    }),
  };
}
