import { z } from 'zod';
import { sum } from '../../shared/money.ts';

/** `reversal`: the booking failed. `duplicate`: the gateway charged twice. */
export const refundReason = z.enum(['cancellation', 'reversal', 'staff', 'duplicate']);
export const refundStatus = z.enum(['pending', 'done', 'failed']);

/** What staff did about a refund that failed. */
export const resolution = z.enum(['retried', 'paidOtherwise', 'dismissed']);

export interface Refund {
  readonly refundId: string;
  readonly amount: number;
  readonly reason: z.output<typeof refundReason>;
  readonly note?: string;
  /** The charge that it gives back, if that is not the payment's own. */
  readonly duplicateTxnId?: string;
  readonly status: z.output<typeof refundStatus>;
  readonly attempts: number;
  readonly attemptedAt: number;
  /** When it was recorded as done. */
  readonly settledAt: number | null;
  readonly gatewayTxnId: string | null;
  readonly resolved?: { readonly resolution: z.output<typeof resolution>; readonly note: string };
}

export const unsent = {
  status: 'pending',
  attempts: 0,
  attemptedAt: 0,
  settledAt: null,
  gatewayTxnId: null,
} as const;

export function pendingRefund(refunds: readonly Refund[], refundId: string): Refund | undefined {
  return refunds.find((refund) => refund.refundId === refundId && refund.status === 'pending');
}

export function needsAttention({ status, resolved }: Refund): boolean {
  return status === 'failed' && !resolved;
}

/** A duplicate charge is no part of the payment, and so nor is its refund. */
export function totalOf(refunds: readonly Refund[], ...statuses: Refund['status'][]): number {
  const counted = refunds.filter(
    ({ status, reason }) => statuses.includes(status) && reason !== 'duplicate',
  );
  return sum(counted.map(({ amount }) => amount));
}
