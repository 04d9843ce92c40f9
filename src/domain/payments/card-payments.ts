import { z } from 'zod';
import { processor, type Actor } from '../../kernel/index.ts';
import { attemptCharge, doubtCharge, recordFailure, recordSuccess } from './charging.ts';
import { nextLookUpAt, outcomeOf } from './gateway-attempt.ts';
import { gateway, type LookUpOutcome } from './gateway.ts';
import { isOpen, payment } from './payment.ts';
import { refundReference } from './reference.ts';
import { pendingRefund } from './refunds/refund.ts';
import { attemptRefund, settleRefund } from './refunds/refunding.ts';

type Call = () => Promise<LookUpOutcome>;
type Approval = Extract<LookUpOutcome, { status: 'approved' }>;

function recordApproval(id: string, approval: Approval, { send, alert }: Actor): Promise<unknown> {
  const { transactionId: gatewayTxnId, duplicates } = approval;
  if (duplicates?.length) {
    alert('duplicate_charge', 'The gateway charged twice for one request', { paymentId: id });
  }
  return send(recordSuccess, id, { gatewayTxnId, duplicates });
}

/** Each handler runs again, later, for as long as the gateway leaves its outcome unknown. */
export const cardPayments = processor('card-payments', {
  source: payment,
  uses: { gateway },
  on: {
    async CardPaymentRequested({ aggregateId: id, data }, tools) {
      const { gateway, attempt, send, reveal, againAt, now } = tools;
      const token = await reveal(data.token, z.string());
      const { state, replayed, refusal } = await attempt(attemptCharge, id, {});
      const { attemptedAt, reference, amount, currency } = state;
      if (!isOpen(state) || attemptedAt === null) return;

      const find: Call = () => gateway.findCharge(reference);
      const request: Call | undefined =
        replayed || refusal || token === undefined
          ? undefined
          : () => gateway.charge({ reference, amount, currency, token });
      const outcome = await outcomeOf({ attemptedAt, request, find }, gateway.deadlineMs, now);
      switch (outcome.status) {
        case 'approved':
          return recordApproval(id, outcome, tools);
        case 'declined':
          return send(recordFailure, id, { reason: 'declined' });
        case 'absent':
          return send(recordFailure, id, { reason: 'notCharged' });
        case 'unknown':
          await send(doubtCharge, id, { cause: outcome.cause });
          return againAt(nextLookUpAt(attemptedAt, gateway.deadlineMs, now()));
      }
    },

    async ChargeQuestioned({ aggregateId: id, occurredAt }, tools) {
      const { gateway, read, againAt, now } = tools;
      const outcome = await gateway.findCharge((await read(payment, id)).state.reference);
      if (outcome.status === 'approved') await recordApproval(id, outcome, tools);
      if (outcome.status === 'unknown') {
        await againAt(nextLookUpAt(Date.parse(occurredAt), gateway.deadlineMs, now()));
      }
    },

    async RefundInitiated({ aggregateId: id, data: { refundId, amount } }, tools) {
      const { gateway, read, attempt, send, againAt, alert, now } = tools;
      const { deadlineMs } = gateway;
      const { state } = await read(payment, id);
      const refund = pendingRefund(state.refunds, refundId);
      const transactionId = refund?.duplicateTxnId ?? state.gatewayTxnId;
      if (!refund || transactionId === null) return;

      const reference = refundReference(state.reference, refundId);
      const find: Call = () => gateway.findRefund(reference);
      const request: Call = () => gateway.refund({ reference, transactionId, amount });
      let { attemptedAt } = refund;
      let outcome: LookUpOutcome =
        refund.attempts === 0
          ? { status: 'absent' }
          : await outcomeOf({ attemptedAt, find }, deadlineMs, now);
      if (outcome.status === 'absent') {
        attemptedAt = now();
        const next = { refundId, attempt: refund.attempts + 1 };
        const { replayed, refusal } = await attempt(attemptRefund, id, next, String(next.attempt));
        if (!replayed && !refusal) {
          outcome = await outcomeOf({ attemptedAt, request, find }, deadlineMs, now);
        }
      }

      if (outcome.status === 'absent' || outcome.status === 'unknown') {
        return againAt(nextLookUpAt(attemptedAt, deadlineMs, now()));
      }
      const isPaid = outcome.status === 'approved';
      if (outcome.status === 'declined') {
        alert('refund_declined', 'The gateway declined a refund', { paymentId: id, refundId });
      } else if (outcome.duplicates?.length) {
        alert('duplicate_refund', 'The gateway paid a refund twice', { paymentId: id, refundId });
      }
      return send(settleRefund, id, { refundId, isPaid, gatewayTxnId: outcome.transactionId });
    },
  },
});
