import { staff } from '../world/issuer.ts';
import { likelyConfirmed } from './travel.ts';
import type { Action, Users } from './users.ts';

async function refund(users: Users) {
  const { client, random } = users;
  const booking = await likelyConfirmed(users);
  if (!booking) return;
  await client.command({
    route: `POST payments/${booking.id}/refunds`,
    body: { amount: random.between(1, 200), reason: 'Goodwill' },
    stores: 'RefundInitiated',
  });
}

/** Takes a refund that the gateway has declined, or else one that must be refused. */
async function resolveRefund({ client, random, bookings, world }: Users) {
  const declined = world.gateway.books.filter(
    ({ type, status }) => type === 'refund' && status === 'declined',
  );
  const [paymentId = random.recent(bookings)?.id, , refundId = 'cancellation'] =
    random.recent(declined)?.reference.split('.') ?? [];
  if (!paymentId) return;
  await client.command({
    route: `POST payments/${paymentId}/refunds/${refundId}/resolution`,
    body: { resolution: random.pick(['retried', 'paidOtherwise', 'dismissed']), reason: 'Asked' },
    stores: 'FailedRefundResolved',
  });
}

/** Uploads the gateway's true books, as far as they go. */
export function reconcile({ client, world }: Users) {
  const rows = world.gateway.books
    .filter(({ status }) => status === 'approved')
    .map(({ transactionId, reference, type, amount, currency, madeAt }) => {
      const date = new Date(madeAt).toISOString().slice(0, 10);
      return [transactionId, reference, type, (amount / 100).toFixed(2), currency, date].join();
    });
  const file = ['transaction_id,reference,type,amount,currency,date', ...rows].join('\n');
  return client.exchange(staff, 'POST reconciliations', { 'content-type': 'text/csv' }, file);
}

export const paymentActions: Action[] = [
  [3, refund],
  [1, resolveRefund],
  [0.3, reconcile],
];
