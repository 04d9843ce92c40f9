import { describe, expect, it } from 'vitest';
import { takePayment } from '../../src/domain/payments/charging.ts';
import { allocate, release } from '../../src/domain/travel/inventory.ts';
import { relayAllocations, relayPayments, startSaga } from '../../src/domain/travel/saga-relays.ts';
import { sagas, signals } from '../../src/domain/travel/sagas.ts';
import { sagaSteps } from '../../src/domain/travel/saga-steps.ts';
import {
  confirmBooking,
  failBooking,
  startCompensation,
  startPayment,
} from '../../src/domain/travel/settlement.ts';
import type { Processor } from '../../src/kernel/slices/processor.ts';
import { fakeSagas } from './fake-sagas.ts';
import {
  allocated,
  attempted,
  bookingOf,
  charged,
  compensation,
  confirmation,
  due,
  event,
  fromWallet,
  july,
  julyWith,
  nightsOf,
  paymentFailed,
  paymentStarts,
  released,
} from './fixtures.ts';

const bookingId = 'booking-1';
const holds = ['room.2027-07', 'room.2027-08'] as const;
const requested = bookingOf({});
const paying = requested.and(...paymentStarts);
const undoing = paying.and(compensation(true));

describe("the saga's steps", () => {
  const undo = { bookingId, reason: 'timeout', holds, round: 'round-1' } as const;
  const run = (booking: typeof requested, step: keyof typeof sagaSteps) =>
    booking.whenActing((actor) => sagaSteps[step](undo, actor));

  it('reserve asks each month for its nights, unless the booking has moved on', async () => {
    const progress = await run(requested, 'reserve').thenEffects(
      [allocate, holds[0], { bookingId, nights: nightsOf(july(30, 31)) }],
      [allocate, holds[1], { bookingId, nights: nightsOf(['2027-08-01']) }],
    );
    expect(progress).toEqual({ status: 'requested', holds });
    expect(await run(undoing, 'reserve').thenEffects()).toEqual({ status: 'compensating', holds });
  });

  it('pay records the start first, and asks no money for a booking that has given up', async () => {
    const start = [startPayment, bookingId, {}] as const;
    const taking = [takePayment, bookingId, { ...due, tender: fromWallet }] as const;
    await run(requested, 'pay').thenEffects(start, taking);
    await run(paying, 'pay').thenEffects(start, taking);
    expect(await run(undoing, 'pay').thenEffects(start)).toEqual({ status: 'compensating' });
  });

  it('confirm tells the saga whether it won the race', async () => {
    const confirm = [confirmBooking, bookingId, {}] as const;
    expect(await run(paying, 'confirm').thenEffects(confirm)).toEqual({ status: 'confirmed' });
    expect(await run(undoing, 'confirm').thenEffects(confirm)).toEqual({ status: 'compensating' });
  });

  it('undo releases every hold, but never those of a confirmed booking', async () => {
    const start = [startCompensation, bookingId, { reason: 'timeout' }] as const;
    const releases = holds.map((id) => [release, id, { bookingId, reason: 'failed' }] as const);
    await run(paying, 'undo').thenEffects(start, ...releases);
    const progress = await run(paying.and(confirmation), 'undo').thenEffects(start);
    expect(progress).toEqual({ status: 'confirmed' });
  });

  it('fail ends a booking that is compensating', async () => {
    const progress = await run(undoing, 'fail').thenEffects([failBooking, bookingId, {}]);
    expect(progress).toEqual({ status: 'failed' });
  });
});

describe('the saga', () => {
  async function sagasAfter(stream: Pick<typeof requested, 'whenProcessed'>, relay: Processor) {
    const fake = fakeSagas();
    await stream.whenProcessed(relay, { provisions: [sagas.providedBy(fake)] }).thenEffects();
    return fake;
  }

  it("is started by a request, in the request's flow", async () => {
    const { start } = await sagasAfter(requested, startSaga);
    expect(start.mock.calls).toEqual([
      [bookingId, { correlationId: 'test', causationId: 'event-1' }],
    ]);
  });

  it.each([
    [allocated(bookingId, july(10)), signals.allocated(holds[0]), {}],
    [event('AllocationFailed', { bookingId }), signals.allocated(holds[0]), { failure: 'soldOut' }],
    [released(bookingId, july(10)), signals.released(holds[0]), {}],
  ])('hears of $type', async (answer, name, heard) => {
    const { signal } = await sagasAfter(julyWith(1).and(answer), relayAllocations);
    expect(signal.mock.calls).toEqual([[bookingId, name, heard]]);
  });

  it("does not hear of a cancellation's release", async () => {
    const month = julyWith(1).and(released(bookingId, july(10), 'cancelled'));
    expect((await sagasAfter(month, relayAllocations)).signal).not.toHaveBeenCalled();
  });

  it.each([
    [undefined, charged],
    ['paymentDeclined', attempted.and(paymentFailed('declined'))],
    ['insufficientFunds', attempted.and(paymentFailed('insufficientFunds'))],
    ['timeout', attempted.and(paymentFailed('notCharged'))],
    ['timeout', attempted.and(paymentFailed('abandoned'))],
  ])("hears of a payment's end, with the failure %s", async (failure, payment) => {
    const { signal } = await sagasAfter(payment, relayPayments);
    expect(signal.mock.calls).toEqual([[bookingId, signals.paid, { failure }]]);
  });
});
