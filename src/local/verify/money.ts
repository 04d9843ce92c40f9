import { account } from '../../domain/accounts/account.ts';
import { isSettled, transfer } from '../../domain/accounts/transfers/transfer.ts';
import { isKept, isOpen, payment, type Payment } from '../../domain/payments/payment.ts';
import { totalOf } from '../../domain/payments/refunds/refund.ts';
import { booking, type Booking } from '../../domain/travel/booking.ts';
import { streamName } from '../../kernel/slices/ids.ts';
import type { Entry } from './books.ts';
import { streamOf } from './findings.ts';
import { folded, lastEvent } from './reading.ts';
import { rule } from './rules.ts';

const movement =
  ({ category }: { category: string }, what: string) =>
  (id: string, accountId: string): Entry => ({
    check: 'money',
    dueBy: streamName(category, id),
    movedIn: streamName(account.category, accountId),
    what,
  });

const paid = movement(payment, 'paid');
const refunded = movement(payment, 'was refunded');
const sent = movement(transfer, 'sent');
const cleared = movement(transfer, 'cleared');
const received = movement(transfer, 'received');

export const moneyRules = [
  rule(account, {
    post({ type, data, aggregateId: id }, { books }) {
      if (type === 'PaymentDebited') books.moved(paid(data.paymentId, id), data.amount);
      if (type === 'RefundCredited') books.moved(refunded(data.paymentId, id), data.amount);
      if (type === 'TransferDebited') books.moved(sent(data.transferId, id), data.amount);
      if (type === 'TransferReturned') books.moved(sent(data.transferId, id), -data.amount);
      if (type === 'TransferCleared') books.moved(cleared(data.transferId, id), data.amount);
      if (type === 'TransferCredited') books.moved(received(data.transferId, id), data.amount);
    },
    step({ balance, overdraftLimit }, event, { findings }) {
      if (balance >= -overdraftLimit) return;
      const detail = `version ${event.version} leaves ${balance}, past the overdraft limit`;
      findings.damage('money', streamOf(event), detail);
    },
  }),

  rule(transfer, {
    isSettled,
    end({ id, state: { status, from, to, amount } }, _, { books }) {
      if (status !== 'completed') return;
      for (const entry of [sent(id, from), cleared(id, from), received(id, to)]) {
        books.due(entry, amount);
      }
    },
  }),

  rule(payment, {
    isSettled: (state) => !isOpen(state) && totalOf(state.refunds, 'pending') === 0,
    async end({ id, state, ending }, name, { store, books, findings }) {
      const { status, amount, accountId, refunds } = state;
      const charged = status === 'succeeded' ? amount : 0;
      const given = totalOf(refunds, 'done', 'pending');
      if (given > charged) findings.damage('money', name, `refunds ${given} of ${charged}`);
      if (charged > 0 && !(await lastEvent(store, booking, id))) {
        findings.damage('money', name, 'took money for a booking that is missing');
      }
      if (accountId === null) return;
      books.due(paid(id, accountId), charged);
      books.due(refunded(id, accountId), totalOf(refunds, 'done'));
      // A card's outcome is looked up later, by a scheduled message. A wallet's never waits.
      if (isOpen(state) || given > totalOf(refunds, 'done')) {
        findings.owed(
          ending,
          'money',
          name,
          'waits for its wallet, and nothing will go on with it',
        );
      }
    },
  }),

  rule(booking, {
    async end({ id, state, acl, ending }, name, { store, findings }) {
      if (!acl) return;
      const { state: paying, ending: paymentEnding } = await folded(store, payment, id);
      const { status, totalAmount } = state;
      const isSold = status === 'confirmed' || status === 'cancelled';
      if (isSold && !(isKept(paying) && paying.amount === totalAmount)) {
        findings.damage('money', name, `is ${status}, but its ${totalAmount} were not paid`);
      } else if (!isRefundedAsDue(state, paying)) {
        const detail = `is ${status}, but its payment was not refunded as due`;
        findings.owed([...ending, ...paymentEnding], 'money', name, detail);
      }
    },
  }),
];

/** A refund that failed counts: it is staff's to resolve. So do theirs, which cap a later one. */
function isRefundedAsDue(
  { status, totalAmount, cancellationFee = 0 }: Booking,
  paying: Payment,
): boolean {
  if (paying.status !== 'succeeded' || (status !== 'failed' && status !== 'cancelled')) return true;
  const everyStatus = ['pending', 'done', 'failed'] as const;
  if (totalOf(paying.refunds, ...everyStatus) >= paying.amount) return true;
  const cancelling = paying.refunds.find(({ reason }) => reason === 'cancellation');
  return status === 'cancelled' && (cancelling?.amount ?? 0) === totalAmount - cancellationFee;
}
