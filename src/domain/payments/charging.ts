import { z } from 'zod';
import { refuse, type NewEvent } from '../../kernel/index.ts';
import { money } from '../shared/money.ts';
import { failureReason, isOpen, payment, sumOf, tender, type Payment } from './payment.ts';
import { refundOnce } from './refunds/refunding.ts';

type Event = NewEvent<typeof payment.events>;
type Sum = ReturnType<typeof sumOf>;

const due = z.strictObject({ userId: z.string(), total: money });

const processed = (sum: Sum, gatewayTxnId: string | null): Event => ({
  type: 'PaymentProcessed',
  data: { status: 'succeeded', gatewayTxnId, ...sum },
});

const failed = (sum: Sum, reason: z.output<typeof failureReason>): Event => ({
  type: 'PaymentFailed',
  data: { status: 'declined', reason, ...sum },
});

/** Gives back whatever staff have not refunded already. */
const reversal = (state: Payment): Event[] => refundOnce(state, 'reversal', state.amount);

function refundsOfDuplicates(state: Payment, transactionIds: readonly string[]): Event[] {
  const known = [state.gatewayTxnId, ...state.duplicateTxnIds];
  const found = [...new Set(transactionIds)].filter((id) => !known.includes(id));
  return found.flatMap((gatewayTxnId, index): Event[] => {
    const refundId = `duplicate-${state.refunds.length + index + 1}`;
    const refund = { refundId, reason: 'duplicate', duplicateTxnId: gatewayTxnId } as const;
    return [
      { type: 'DuplicateChargeFound', data: { ...sumOf(state), gatewayTxnId } },
      { type: 'RefundInitiated', data: { ...sumOf(state), ...refund } },
    ];
  });
}

export const takePayment = payment.command('take', {
  input: due.extend({ tender }),
  creates: 'always',
  owner: ({ userId }) => userId,
  decide(_, { total, tender }, { id }) {
    const sum = { paymentId: id, bookingId: id, ...total };
    if (total.amount === 0) return [processed(sum, null)];
    return tender.method === 'wallet'
      ? [{ type: 'WalletPaymentRequested', data: { accountId: tender.accountId, ...sum } }]
      : [{ type: 'CardPaymentRequested', data: { token: tender.token, ...sum } }];
  },
});

/** Recorded before the gateway is called, and only ever once. */
export const attemptCharge = payment.command('attemptCharge', {
  input: z.strictObject({}),
  refusals: { already_attempted: 'A charge that may have left is never sent again.' },
  decide(state) {
    if (!isOpen(state)) return [];
    if (state.attemptedAt !== null) return refuse('already_attempted');
    return [{ type: 'ChargeAttempted', data: {} }];
  },
});

export const doubtCharge = payment.command('doubtCharge', {
  input: z.strictObject({ cause: z.string() }),
  decide: ({ status }, data) =>
    status === 'pending' ? [{ type: 'ChargeOutcomeUnknown', data }] : [],
});

/** A settlement file shows a charge that is not on record. Only a look-up can say what it is. */
export const questionCharge = payment.command('questionCharge', {
  input: z.strictObject({ reconciliationId: z.string() }),
  decide: ({ attemptedAt }, data) =>
    attemptedAt === null ? [] : [{ type: 'ChargeQuestioned', data }],
});

/** Money that arrives after the booking has given up, or a second time, goes straight back. */
export const recordSuccess = payment.command('recordSuccess', {
  input: z.strictObject({
    gatewayTxnId: z.string().nullable(),
    duplicates: z.array(z.string()).readonly().optional(),
  }),
  ignoresRepeats: true,
  decide(state, { gatewayTxnId, duplicates = [] }) {
    if (state.status === 'succeeded') {
      return gatewayTxnId === null ? [] : refundsOfDuplicates(state, [gatewayTxnId, ...duplicates]);
    }
    const charged: Payment = { ...state, status: 'succeeded', gatewayTxnId };
    const isUnwanted = state.isAbandoned || state.status === 'declined';
    return [
      processed(sumOf(state), gatewayTxnId),
      ...refundsOfDuplicates(charged, duplicates),
      ...(isUnwanted ? reversal(charged) : []),
    ];
  },
});

export const recordFailure = payment.command('recordFailure', {
  input: z.strictObject({ reason: failureReason }),
  decide: (state, { reason }) => (isOpen(state) ? [failed(sumOf(state), reason)] : []),
});

/** The booking has failed. This can overtake `take`, and must then block it. */
export const abandonPayment = payment.command('abandon', {
  input: due,
  creates: 'ifMissing',
  owner: ({ userId }) => userId,
  decide(state, { total }, { id }) {
    if (state.isAbandoned || state.status === 'declined') return [];
    const abandoned = { type: 'PaymentAbandoned', data: {} } as const;
    if (state.status === 'succeeded') return [abandoned, ...reversal(state)];
    const mayHaveLeft = state.accountId !== null || state.attemptedAt !== null;
    const sum = { paymentId: id, bookingId: id, ...total };
    return mayHaveLeft ? [abandoned] : [abandoned, failed(sum, 'abandoned')];
  },
});
