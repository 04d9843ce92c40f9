import { z } from 'zod';
import { id, refuse } from '../../../kernel/index.ts';
import { positiveAmount } from '../../shared/money.ts';
import { publishedReason } from '../../shared/text.ts';
import { payment, sumOf, type Payment } from '../payment.ts';
import { needsAttention, resolution } from './refund.ts';
import { refundable } from './refunding.ts';

/** Keeps a payment's state small. The refund of a cancellation is never held to it. */
const mostRefunds = 200;

const refusals = {
  exceeds_charge: 'Refunds would come to more than was charged.',
  too_many_refunds: `A payment takes at most ${mostRefunds} refunds.`,
};

const nextId = ({ refunds }: Payment): string => `refund-${refunds.length + 1}`;
const whatIsLeft = (state: Payment): string =>
  `Only ${refundable(state)} of the charge is left to refund.`;

export const refundPayment = payment.command('refund', {
  route: 'POST payments/{id}/refunds',
  summary: 'Give back some or all of a payment, to the card or wallet that paid',
  access: 'staff',
  continues: true,
  input: z.strictObject({ amount: positiveAmount, reason: publishedReason }),
  refusals: { ...refusals, not_charged: 'Only a payment that has succeeded can be refunded.' },
  decide(state, { amount, reason: note }) {
    if (state.status !== 'succeeded') return refuse('not_charged');
    if (amount > refundable(state)) return refuse('exceeds_charge', whatIsLeft(state));
    if (state.refunds.length >= mostRefunds) return refuse('too_many_refunds');
    const refund = { amount, refundId: nextId(state), reason: 'staff', note } as const;
    return [{ type: 'RefundInitiated', data: { ...sumOf(state), ...refund } }];
  },
});

export const resolveRefund = payment.command('resolveRefund', {
  route: 'POST payments/{id}/refunds/{refundId}/resolution',
  summary: 'Retry a failed refund, record that it was paid by other means, or dismiss it',
  access: 'staff',
  input: z.strictObject({ refundId: id, resolution, reason: publishedReason }),
  refusals: { ...refusals, not_failed: 'This refund has not failed, or has been resolved.' },
  decide(state, { refundId, resolution, reason: note }) {
    const failed = state.refunds.find((refund) => refund.refundId === refundId);
    if (!failed) return refuse('not_found');
    if (!needsAttention(failed)) return refuse('not_failed');
    const resolved = {
      type: 'FailedRefundResolved',
      data: { refundId, resolution, note },
    } as const;
    if (resolution === 'dismissed') return [resolved];

    const { amount, reason, duplicateTxnId } = failed;
    if (reason !== 'duplicate' && amount > refundable(state)) {
      return refuse('exceeds_charge', whatIsLeft(state));
    }
    const refund = { ...sumOf(state), refundId, amount, reason };
    if (resolution === 'paidOtherwise') {
      return [resolved, { type: 'RefundCompleted', data: { ...refund, gatewayTxnId: null } }];
    }
    if (state.refunds.length >= mostRefunds) return refuse('too_many_refunds');
    // Under the old reference, a look-up would take the old decline for the new outcome.
    const retry = { ...refund, refundId: nextId(state), note, duplicateTxnId };
    return [resolved, { type: 'RefundInitiated', data: retry }];
  },
});
