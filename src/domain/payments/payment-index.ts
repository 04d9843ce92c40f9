import { digest, projection, readerPartition, shardOf, shards } from '../../kernel/index.ts';
import { keyByTime } from '../shared/lists.ts';
import { payment } from './payment.ts';

/** The keys of the view. Under each is the id of a payment, whose stream tells the rest. */
export const prefixes = {
  all: 'all.',
  needingAttention: 'attention.',
  /** Followed by the time at which a card transaction was recorded. */
  byTime: 'time.',
  byTransaction: (id: string): string => `transaction.${digest(id)}.`,
};

/** Whatever its case: a settlement file may have passed through hands that changed it. */
export const shardOfPayment = (id: string): string => shardOf(id.toLowerCase());

const initial = { firstAt: 0, failedRefunds: 0 };
type Listed = typeof initial;

function listed(state: Listed, _: unknown, { occurredAt }: { occurredAt: string }): Listed {
  return { ...state, firstAt: state.firstAt || Date.parse(occurredAt) };
}

/** It hears only of outcomes, so a booking costs it one delivery. */
export const paymentIndex = projection('payments', {
  source: payment,
  partitions: ({ aggregateId, metadata: { acl } }) => [
    shardOfPayment(aggregateId),
    ...(acl?.owner ? [readerPartition(acl.owner)] : []),
  ],
  initial,
  evolve: {
    ChargeOutcomeUnknown: listed,
    PaymentProcessed: listed,
    PaymentFailed: listed,
    DuplicateChargeFound: listed,
    RefundCompleted: listed,
    RefundFailed: (state) => ({ ...state, failedRefunds: state.failedRefunds + 1 }),
    FailedRefundResolved: (state) => ({ ...state, failedRefunds: state.failedRefunds - 1 }),
  },
  rows({ firstAt, failedRefunds }, { id, partition }): Record<string, string> {
    const key = keyByTime(firstAt, id);
    const isFlagged = failedRefunds > 0 && shards.includes(partition);
    return {
      [prefixes.all + key]: id,
      ...(isFlagged && { [prefixes.needingAttention + key]: id }),
    };
  },
  entries(_, { aggregateId: id, data, occurredAt }): Record<string, string> {
    if (!('gatewayTxnId' in data) || data.gatewayTxnId === null) return {};
    return {
      [prefixes.byTime + keyByTime(occurredAt, id)]: id,
      [prefixes.byTransaction(data.gatewayTxnId) + id]: id,
    };
  },
});
