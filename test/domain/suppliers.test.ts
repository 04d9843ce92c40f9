import { describe, expect, it } from 'vitest';
import { inventory } from '../../src/domain/travel/inventory.ts';
import {
  changeSupplier,
  disableSupplier,
  enableSupplier,
  supplier,
} from '../../src/domain/travel/suppliers/supplier.ts';
import { tellSuppliers } from '../../src/domain/travel/suppliers/telling.ts';
import {
  webhooks,
  type WebhookOutcome,
  type WebhookRequest,
} from '../../src/domain/travel/suppliers/webhooks.ts';
import { given } from '../../src/kernel/testing.ts';
import { asStaff, at, event } from './fixtures.ts';

const dayMs = 86_400_000;
const details = { name: 'Supplier One', webhookUrl: 'https://supplier.example.com/waybill' };
const registered = (since = at) =>
  given(supplier, [event('SupplierRegistered', details)], { id: 'supplier-1', at: since });
const hold = {
  bookingId: 'trip',
  offerId: 'room',
  location: 'Berlin',
  supplierId: 'supplier-1',
  nights: [{ date: '2027-07-10', quantity: 1 }],
};
const allocated = given(inventory, [event('AllocationDone', hold)], { at });
const released = (changes: object) =>
  given(inventory, [event('AllocationReleased', { ...hold, reason: 'failed', ...changes })], {
    at,
  });

function answering(outcome: WebhookOutcome) {
  const sent: WebhookRequest[] = [];
  const send = async (request: WebhookRequest) => (sent.push(request), outcome);
  return {
    sent,
    provisions: [webhooks.providedBy({ retryDelaysMs: [2000], secretOf: () => '', send })],
  };
}

describe('a supplier', () => {
  it('records no change that changes nothing', async () => {
    await registered().when(changeSupplier, { name: details.name }, asStaff).thenEvents();
    await registered().when(enableSupplier, {}, asStaff).thenEvents();
    await registered()
      .and(event('SupplierDisabled', {}))
      .when(disableSupplier, {}, asStaff)
      .thenEvents();
  });

  it.each([
    ['that is not registered', allocated, []],
    ['that was registered afterwards', allocated, [registered(at + 1)]],
    ['that is disabled', allocated, [registered().and(event('SupplierDisabled', {}))]],
    ['when a release frees nothing', released({ nights: [] }), [registered()]],
    ['when an old release names none', released({ supplierId: null }), [registered()]],
  ])('%s is sent nothing', async (_, month, beside) => {
    const { sent, provisions } = answering({ status: 'delivered' });
    await month.whenProcessed(tellSuppliers, { beside, provisions }).thenEffects();
    expect(sent).toEqual([]);
  });

  it('is signed for with its old secret too, for a day after a rotation', async () => {
    const { sent, provisions } = answering({ status: 'delivered' });
    const beside = [registered().and(event('SupplierSecretRotated', { secretNumber: 2 }))];
    for (const now of [at + dayMs - 1, at + dayMs]) {
      await allocated.whenProcessed(tellSuppliers, { beside, provisions, now }).thenEffects();
    }
    expect(sent.map(({ secretNumbers }) => secretNumbers)).toEqual([[2, 1], [2]]);
  });

  it('that fails is tried again from the bus, so that no session waits for it', async () => {
    const { provisions } = answering({ status: 'failed', cause: 'down' });
    await allocated
      .whenProcessed(tellSuppliers, { beside: [registered()], provisions })
      .thenEffects({ againAt: at + 2000 });
  });

  it.each([
    [0, 1000],
    [8000, 8000],
    [dayMs, 300_000],
  ])('that is busy %d ms after the fact is left alone for %d ms', async (ageMs, pauseMs) => {
    const { provisions } = answering({ status: 'busy' });
    const now = at + ageMs;
    await allocated
      .whenProcessed(tellSuppliers, { beside: [registered()], provisions, now })
      .thenEffects({ againAt: now + pauseMs });
  });
});
