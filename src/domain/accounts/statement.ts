import { z } from 'zod';
import { pageOf, paging, projection, sortable } from '../../kernel/index.ts';
import { account } from './account.ts';

const kinds = {
  MoneyDeposited: 'deposit',
  MoneyWithdrawn: 'withdrawal',
  PaymentDebited: 'payment',
  RefundCredited: 'refund',
  TransferDebited: 'transferOut',
  TransferCredited: 'transferIn',
  TransferReturned: 'transferReturn',
} as const;

const line = z.object({
  version: z.int(),
  at: z.iso.datetime(),
  kind: z.enum(Object.values(kinds)),
  amount: z.int().describe('Always positive: the kind gives the direction'),
  balance: z.int(),
  paymentId: z.string().optional(),
  transferId: z.string().optional(),
});

export const statements = projection('statements', {
  source: account,
  partitions: ({ aggregateId }) => [aggregateId],
  initial: 0,
  evolve: {
    AccountOpened: () => 0,
    MoneyDeposited: (balance, { amount }) => balance + amount,
    MoneyWithdrawn: (balance, { amount }) => balance - amount,
    PaymentDebited: (balance, { amount }) => balance - amount,
    RefundCredited: (balance, { amount }) => balance + amount,
    TransferDebited: (balance, { amount }) => balance - amount,
    TransferCredited: (balance, { amount }) => balance + amount,
    TransferCleared: (balance) => balance,
    TransferReturned: (balance, { amount }) => balance + amount,
  },
  entries(balance, event): Record<string, z.output<typeof line>> {
    if (event.type === 'AccountOpened' || event.type === 'TransferCleared') return {};
    const { type, version, occurredAt: at, data } = event;
    return { [sortable(version)]: { version, at, kind: kinds[type], ...data, balance } };
  },
});

export const getStatement = account.query('getStatement', {
  route: 'GET accounts/{id}/statement',
  summary: "List a wallet's movements, newest first",
  access: 'owner',
  input: paging,
  output: pageOf(line),
  csv: { columns: Object.keys(line.shape) },
  show: ({ id }, page, { list }) =>
    list(statements, { ...page, partitions: [id], descending: true }),
});
