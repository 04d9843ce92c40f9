import { describe, expect, it } from 'vitest';
import { catalog } from '../../src/domain/index.ts';
import { bookings } from '../../src/domain/travel/booking-views.ts';
import { stuckAfterMs } from '../../src/domain/travel/recovery/open-bookings.ts';
import { listOffer } from '../../src/domain/travel/offers/offer.ts';
import { requestBooking } from '../../src/domain/travel/request-booking.ts';
import { confirmBooking, startPayment } from '../../src/domain/travel/settlement.ts';
import { sweepBookings } from '../../src/domain/travel/recovery/sweep.ts';
import { deliveryOf, startInstances, trace } from '../kernel/instances.ts';
import { fakeSagas } from './fake-sagas.ts';
import { asStaff, at, listing } from './fixtures.ts';
import { request } from './requesting.ts';

const sagaTimeoutMs = 30_000;

/** Sweeps over two open bookings and a confirmed one, which were all requested `ageMs` ago. */
async function sweep(ageMs: number, sagaIdleMs?: number, startError?: Error) {
  const { one } = startInstances({ catalog });
  await one.run(listOffer, 'room', listing, asStaff);
  for (const id of ['open-1', 'open-2', 'settled']) {
    await one.run(requestBooking, id, request(), { now: at });
  }
  for (const command of [startPayment, confirmBooking]) await one.run(command, 'settled', {});
  for (const message of await one.publish()) {
    await one.kernel.onEvent(bookings, deliveryOf(message));
  }

  const now = at + ageMs;
  const sagas = fakeSagas(sagaIdleMs === undefined ? undefined : now - sagaIdleMs);
  if (startError) sagas.start.mockRejectedValue(startError);
  const actor = one.kernel.actor('sweep', { ...trace, correlationId: 'sweep-1' });
  await sweepBookings({ ...actor, now: () => now }, sagas, sagaTimeoutMs);
  return {
    started: sagas.start.mock.calls,
    ended: sagas.end.mock.calls.flat(),
    alerts: one.logged.flatMap(({ alert, bookingId }) => (alert ? [[alert, bookingId]] : [])),
  };
}

describe('the sweep', () => {
  it('leaves alone a booking that is young, or whose saga is working', async () => {
    const untouched = { started: [], ended: [], alerts: [] };
    expect(await sweep(sagaTimeoutMs - 1)).toEqual(untouched);
    expect(await sweep(2 * sagaTimeoutMs, sagaTimeoutMs)).toEqual(untouched);
  });

  it("starts a lost saga again in its booking's flow, with a cause of its own", async () => {
    const { started } = await sweep(sagaTimeoutMs + 1);
    expect(started).toMatchObject([
      ['open-1', { correlationId: 'flow-1' }],
      ['open-2', { correlationId: 'flow-1' }],
    ]);
    expect(new Set(started.map(([, { causationId }]) => causationId)).size).toBe(2);
  });

  it('tries every booking and still raises the alarm when no saga can be started', async () => {
    const { started, alerts } = await sweep(
      stuckAfterMs + 1,
      undefined,
      new Error('Storage is down'),
    );
    expect(started).toHaveLength(2);
    expect(alerts).toHaveLength(2);
  });

  it('ends a saga that has slept through its timer, and raises the alarm', async () => {
    const longMs = sagaTimeoutMs + stuckAfterMs + 1;
    expect(await sweep(longMs, longMs)).toEqual({
      started: [],
      ended: ['open-1', 'open-2'],
      alerts: [
        ['booking_stuck', 'open-1'],
        ['booking_stuck', 'open-2'],
      ],
    });
  });
});
