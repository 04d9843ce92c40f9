import { z } from 'zod';
import { aggregate, id, personalRef } from '../../kernel/index.ts';
import { chargeReference } from './reference.ts';
import { refundReason, resolution, unsent, type Refund } from './refunds/refund.ts';

export const tender = z.discriminatedUnion('method', [
  z.object({ method: z.literal('wallet'), accountId: id }),
  z.object({ method: z.literal('card'), token: personalRef }),
]);

/** `notCharged`: nothing reached the gateway in time. `abandoned`: the booking gave up first. */
export const failureReason = z.enum(['declined', 'insufficientFunds', 'notCharged', 'abandoned']);

const sum = z.object({
  paymentId: z.string(),
  bookingId: z.string(),
  amount: z.int(),
  currency: z.string(),
});
const refundSum = sum.extend({ refundId: z.string() });
const gatewayTxnId = z.string().nullable();
const note = z.string().describe('The reason that staff gave');

const events = {
  WalletPaymentRequested: sum.extend({ accountId: z.string() }),
  CardPaymentRequested: sum.extend({ token: personalRef }),
  ChargeAttempted: z.object({}),
  ChargeOutcomeUnknown: z.object({ cause: z.string() }),
  ChargeQuestioned: z.object({ reconciliationId: z.string() }),
  DuplicateChargeFound: sum.extend({ gatewayTxnId: z.string() }),
  PaymentProcessed: sum.extend({ status: z.literal('succeeded'), gatewayTxnId }),
  PaymentFailed: sum.extend({ status: z.literal('declined'), reason: failureReason }),
  PaymentAbandoned: z.object({}),
  RefundInitiated: refundSum.extend({
    reason: refundReason,
    note: note.optional(),
    duplicateTxnId: z.string().optional().describe('The charge to refund, if not the first'),
  }),
  RefundAttempted: z.object({ refundId: z.string() }),
  RefundCompleted: refundSum.extend({ gatewayTxnId, reason: refundReason.optional() }),
  RefundFailed: refundSum,
  FailedRefundResolved: z.object({ refundId: z.string(), resolution, note }),
};

export interface Payment extends z.output<typeof sum> {
  readonly status: 'pending' | 'unknown' | 'succeeded' | 'declined';
  /** Null when a card pays. */
  readonly accountId: string | null;
  /** For the gateway. Empty unless a card pays. */
  readonly reference: string;
  /** When the one attempt to charge the card was recorded. */
  readonly attemptedAt: number | null;
  /** When its success was recorded. */
  readonly settledAt: number | null;
  readonly gatewayTxnId: string | null;
  /** Further charges that the gateway made under the reference. */
  readonly duplicateTxnIds: readonly string[];
  readonly isAbandoned: boolean;
  readonly refunds: readonly Refund[];
}

const initial: Payment = {
  paymentId: '',
  bookingId: '',
  amount: 0,
  currency: '',
  status: 'pending',
  accountId: null,
  reference: '',
  attemptedAt: null,
  settledAt: null,
  gatewayTxnId: null,
  duplicateTxnIds: [],
  isAbandoned: false,
  refunds: [],
};

/** One stream a booking, with the booking's id, whether a wallet or a card pays. */
export const payment = aggregate('payment', {
  events,
  initial,
  evolve: {
    WalletPaymentRequested: (state, requested) => ({ ...state, ...requested }),
    CardPaymentRequested: (state, requested, event) => ({
      ...state,
      ...sumOf(requested),
      reference: chargeReference(requested.paymentId, event.id),
    }),
    ChargeAttempted: (state, _, { occurredAt }) => ({
      ...state,
      attemptedAt: Date.parse(occurredAt),
    }),
    ChargeOutcomeUnknown: (state) => ({ ...state, status: 'unknown' }),
    ChargeQuestioned: (state) => state,
    DuplicateChargeFound: (state, { gatewayTxnId }) => ({
      ...state,
      duplicateTxnIds: [...state.duplicateTxnIds, gatewayTxnId],
    }),
    PaymentProcessed: (state, processed, { occurredAt }) => ({
      ...state,
      ...processed,
      settledAt: Date.parse(occurredAt),
    }),
    PaymentFailed: (state, failed) => ({ ...state, ...sumOf(failed), status: 'declined' }),
    PaymentAbandoned: (state) => ({ ...state, isAbandoned: true }),
    RefundInitiated: (state, { refundId, amount, reason, note, duplicateTxnId }) => ({
      ...state,
      refunds: [...state.refunds, { refundId, amount, reason, note, duplicateTxnId, ...unsent }],
    }),
    RefundAttempted: (state, { refundId }, { occurredAt }) =>
      changeRefund(state, refundId, ({ attempts }) => ({
        attempts: attempts + 1,
        attemptedAt: Date.parse(occurredAt),
      })),
    RefundCompleted: (state, { refundId, gatewayTxnId }, { occurredAt }) =>
      changeRefund(state, refundId, () => ({
        status: 'done',
        gatewayTxnId,
        settledAt: Date.parse(occurredAt),
      })),
    RefundFailed: (state, { refundId }) =>
      changeRefund(state, refundId, () => ({ status: 'failed' })),
    FailedRefundResolved: (state, { refundId, resolution, note }) =>
      changeRefund(state, refundId, () => ({ resolved: { resolution, note } })),
  },
});

function changeRefund(
  state: Payment,
  refundId: string,
  change: (refund: Refund) => Partial<Refund>,
): Payment {
  const refunds = state.refunds.map((refund) =>
    refund.refundId === refundId ? { ...refund, ...change(refund) } : refund,
  );
  return { ...state, refunds };
}

export function sumOf({
  paymentId,
  bookingId,
  amount,
  currency,
}: z.output<typeof sum>): z.output<typeof sum> {
  return { paymentId, bookingId, amount, currency };
}

export function isOpen({ status }: Payment): boolean {
  return status === 'pending' || status === 'unknown';
}

/** Whether the booking may be confirmed on it. A success that came too late is being reversed. */
export function isKept({ status, refunds }: Payment): boolean {
  return status === 'succeeded' && refunds.every(({ reason }) => reason !== 'reversal');
}
