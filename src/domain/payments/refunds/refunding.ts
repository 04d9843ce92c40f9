import { z } from 'zod';
import { refuse, type NewEvent } from '../../../kernel/index.ts';
import { positiveAmount } from '../../shared/money.ts';
import { payment, sumOf, type Payment } from '../payment.ts';
import { pendingRefund, totalOf } from './refund.ts';

/** What is left of the charge after the refunds that are done or pending. */
export function refundable({ status, amount, refunds }: Payment): number {
  return status === 'succeeded' ? amount - totalOf(refunds, 'done', 'pending') : 0;
}

/** The end of a booking is owed its refund whatever staff gave back before, so this caps it. */
export function refundOnce(
  state: Payment,
  reason: 'cancellation' | 'reversal',
  owed: number,
): NewEvent<typeof payment.events>[] {
  const amount = Math.min(owed, refundable(state));
  if (amount === 0 || state.refunds.some((refund) => refund.reason === reason)) return [];
  return [{ type: 'RefundInitiated', data: { ...sumOf(state), amount, refundId: reason, reason } }];
}

export const refundCancellation = payment.command('refundCancellation', {
  input: z.strictObject({ amount: positiveAmount }),
  decide: (state, { amount }) => refundOnce(state, 'cancellation', amount),
});

/** Recorded before the gateway is called. Two senders cannot both win the same attempt. */
export const attemptRefund = payment.command('attemptRefund', {
  input: z.strictObject({ refundId: z.string(), attempt: z.int() }),
  refusals: { already_attempted: 'This attempt has been made, or the refund is settled.' },
  decide: (state, { refundId, attempt }) =>
    pendingRefund(state.refunds, refundId)?.attempts === attempt - 1
      ? [{ type: 'RefundAttempted', data: { refundId } }]
      : refuse('already_attempted'),
});

export const settleRefund = payment.command('settleRefund', {
  input: z.strictObject({
    refundId: z.string(),
    isPaid: z.boolean(),
    gatewayTxnId: z.string().nullable(),
  }),
  decide(state, { refundId, isPaid, gatewayTxnId }) {
    const refund = pendingRefund(state.refunds, refundId);
    if (!refund) return [];
    const data = { ...sumOf(state), refundId, amount: refund.amount };
    return isPaid
      ? [{ type: 'RefundCompleted', data: { ...data, gatewayTxnId, reason: refund.reason } }]
      : [{ type: 'RefundFailed', data }];
  },
});
