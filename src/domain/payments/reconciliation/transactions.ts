import { isOpen, type Payment } from '../payment.ts';
import { refundReference } from '../reference.ts';
import type { Span } from './coverage.ts';
import type { Row } from './file/row.ts';

/** Money that a payment moved at the gateway, or is waiting to hear about. */
export interface Transaction {
  readonly paymentId: string;
  readonly type: Row[3];
  readonly reference: string;
  /** Null while the outcome is unknown. */
  readonly transactionId: string | null;
  readonly amount: number;
  readonly currency: string;
  /** From when it was sent until its outcome was recorded, which may be yet to come. */
  readonly made: Span;
}

export function transactionsOf(state: Payment): Transaction[] {
  const { paymentId, reference, amount, currency, attemptedAt, settledAt } = state;
  if (attemptedAt === null) return [];
  const during = (from: number, to: number | null): Span => ({ from, to: to ?? Infinity });
  const common = { paymentId, currency };

  const chargeIds = isOpen(state) || state.gatewayTxnId ? [state.gatewayTxnId] : [];
  const charges = [...chargeIds, ...state.duplicateTxnIds].map((transactionId): Transaction => {
    const made = during(attemptedAt, settledAt);
    return { ...common, type: 'charge', reference, transactionId, amount, made };
  });
  const refunds = state.refunds
    .filter(
      ({ status, attempts, gatewayTxnId }) => gatewayTxnId ?? (status === 'pending' && attempts),
    )
    .map((refund): Transaction => ({
      ...common,
      type: 'refund',
      reference: refundReference(reference, refund.refundId),
      transactionId: refund.gatewayTxnId,
      amount: refund.amount,
      made: during(refund.attemptedAt, refund.settledAt),
    }));
  return [...charges, ...refunds];
}
