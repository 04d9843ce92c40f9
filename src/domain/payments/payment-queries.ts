import { z } from 'zod';
import {
  dossier,
  everyItem,
  id,
  isVisible,
  pageOf,
  paging,
  partitionsFor,
  query,
  refuse,
  type Page,
  type QueryTools,
  type Stream,
} from '../../kernel/index.ts';
import { money } from '../shared/money.ts';
import { text } from '../shared/text.ts';
import { paymentIndex, prefixes } from './payment-index.ts';
import { payment, type Payment } from './payment.ts';
import { paymentIdIn, refundReference } from './reference.ts';
import {
  needsAttention,
  refundReason,
  refundStatus,
  resolution,
  totalOf,
} from './refunds/refund.ts';
import { refundable } from './refunds/refunding.ts';

const atGateway = {
  gatewayReference: z.string().optional().describe('When a card pays'),
  gatewayTxnId: z.string().optional().describe('Once the gateway has approved it'),
};

const shownRefund = z.object({
  id: z.string(),
  kind: refundReason,
  amount: money,
  status: refundStatus,
  ...atGateway,
  resolution: resolution.optional().describe('What staff did after it failed'),
  reason: z.string().optional().describe('For staff alone'),
  resolutionReason: z.string().optional().describe('For staff alone'),
});

const shown = z.object({
  id: z.string(),
  version: z.int(),
  bookingId: z.string(),
  status: z.enum(['pending', 'unknown', 'succeeded', 'declined']),
  method: z.enum(['card', 'wallet']).optional().describe('Absent if nothing was asked of either'),
  ...atGateway,
  amount: money,
  refunded: money,
  refundable: money.describe('The charge, less the refunds that are done or pending'),
  needsAttention: z.boolean().describe('A refund has failed, and staff have not resolved it'),
  refunds: z.array(shownRefund),
});

function show({ id, version, state }: Stream<Payment>, isStaff: boolean): z.output<typeof shown> {
  const { bookingId, status, amount, currency, reference, refunds } = state;
  const gatewayReference = reference || undefined;
  return {
    id,
    version,
    bookingId,
    status,
    method: gatewayReference ? 'card' : state.accountId ? 'wallet' : undefined,
    gatewayReference,
    gatewayTxnId: state.gatewayTxnId ?? undefined,
    amount: { amount, currency },
    refunded: { amount: totalOf(refunds, 'done'), currency },
    refundable: { amount: refundable(state), currency },
    needsAttention: refunds.some(needsAttention),
    refunds: refunds.map(({ refundId, resolved, ...refund }) => ({
      id: refundId,
      kind: refund.reason,
      amount: { amount: refund.amount, currency },
      status: refund.status,
      gatewayReference: gatewayReference && refundReference(gatewayReference, refundId),
      gatewayTxnId: refund.gatewayTxnId ?? undefined,
      resolution: resolved?.resolution,
      ...(isStaff && { reason: refund.note, resolutionReason: resolved?.note }),
    })),
  };
}

export const getPayment = payment.query('getPayment', {
  route: 'GET payments/{id}',
  summary: 'Read a payment',
  access: 'owner',
  output: shown,
  show: (stream, _, { caller }) => show(stream, caller.isStaff),
});

const filters = z.object({
  bookingId: id.optional(),
  reference: text(200).optional().describe('For staff: of a charge or a refund, at the gateway'),
  transactionId: text(200).optional().describe("For staff: the gateway's id of either"),
  needsAttention: z.enum(['true']).optional().describe('For staff: with an unresolved refund'),
});

const search = paging
  .extend(filters.shape)
  .refine(
    (input) => Object.keys(filters.shape).filter((name) => name in input).length <= 1,
    'Use one filter at a time',
  );

async function idsFor(
  { bookingId, reference, transactionId, needsAttention, ...page }: z.output<typeof search>,
  { list, read, caller }: QueryTools,
): Promise<Page<string>> {
  if (bookingId) return { items: [bookingId], next: null };
  if (reference) {
    const id = paymentIdIn(reference);
    const ours = id && (await read(payment, id)).state.reference;
    return { items: ours && reference.startsWith(ours) ? [id] : [], next: null };
  }
  const listed = needsAttention ? prefixes.needingAttention : prefixes.all;
  const prefix = transactionId ? prefixes.byTransaction(transactionId) : listed;
  const partitions = partitionsFor(caller);
  return list(paymentIndex, { ...page, partitions, prefix, descending: true });
}

export const findPayments = query('findPayments', {
  route: 'GET payments',
  summary: "Find a payment, or list yours, or as staff everyone's, newest first",
  access: 'signedIn',
  input: search,
  output: pageOf(shown),
  refusals: { forbidden: 'Only staff may use this filter.' },
  csv: {
    columns: [
      'id',
      'status',
      'method',
      'amount.amount',
      'refunded.amount',
      'amount.currency',
      'gatewayReference',
      'gatewayTxnId',
      'needsAttention',
    ],
  },
  async show(input, tools) {
    const { read, caller } = tools;
    const isForStaff = input.reference ?? input.transactionId ?? input.needsAttention;
    if (isForStaff && !caller.isStaff) return refuse('forbidden');
    const { items: ids, next } = await idsFor(input, tools);
    const streams = await Promise.all(ids.map((id) => read(payment, id)));
    const visible = streams.filter(({ acl }) => isVisible(acl, caller));
    return { items: visible.map((stream) => show(stream, caller.isStaff)), next };
  },
});

export const exportPayments = dossier('payments', (tools) => everyItem(findPayments, tools));
