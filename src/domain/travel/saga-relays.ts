import { processor, traceAfter, type Reader } from '../../kernel/index.ts';
import { isKept, payment } from '../payments/published.ts';
import { booking, isSettled, type Booking } from './booking.ts';
import { holdsFor } from './holds.ts';
import { inventory } from './inventory.ts';
import { sagas, signals, type Sagas, type Signal } from './sagas.ts';

const endingPollMs = 250;
const longestEndingMs = 10_000;

export const startSaga = processor('start-saga', {
  source: booking,
  uses: { sagas },
  on: {
    BookingRequested: (event, { sagas }) => sagas.start(event.aggregateId, traceAfter(event)),

    async SagaRestartRequested(event, tools) {
      const { sagas, read, cursor, againAt, now } = tools;
      const { aggregateId: id, occurredAt } = event;
      const { state } = await read(booking, id);
      if (isSettled(state)) return;
      if (cursor === undefined) await sagas.end(id);
      // Ending takes a while, and until then a start does nothing.
      const isRunning = (await sagas.lastActiveAt(id)) !== undefined;
      if (isRunning && now() < Date.parse(occurredAt) + longestEndingMs) {
        return againAt(now() + endingPollMs, 'ending');
      }
      await sagas.start(id, traceAfter(event));
      await repeatAnswers(id, state, sagas, tools);
    },
  },
});

/** Inventory and payments answer once, and the last saga may have been the one to hear it. */
async function repeatAnswers(
  bookingId: string,
  { status, items }: Booking,
  sagas: Sagas,
  { system, read }: Reader,
): Promise<void> {
  for (const { id } of status === 'requested' ? holdsFor(items) : []) {
    const last = await system.lastFiled(inventory, id, bookingId);
    const signal: Signal = last?.type === 'AllocationDone' ? {} : { failure: 'soldOut' };
    if (last) await sagas.signal(bookingId, signals.allocated(id), signal);
  }
  if (isKept((await read(payment, bookingId)).state)) {
    await sagas.signal(bookingId, signals.paid, {});
  }
}

export const relayAllocations = processor('relay-allocations', {
  source: inventory,
  uses: { sagas },
  // A popular month answers many sagas at once. In single file they would time out.
  inAnyOrder: true,
  on: {
    AllocationDone: ({ aggregateId, data }, { sagas }) =>
      sagas.signal(data.bookingId, signals.allocated(aggregateId), {}),
    AllocationFailed: ({ aggregateId, data }, { sagas }) =>
      sagas.signal(data.bookingId, signals.allocated(aggregateId), { failure: 'soldOut' }),
    async AllocationReleased({ aggregateId, data }, { sagas }) {
      if (data.reason === 'failed') {
        await sagas.signal(data.bookingId, signals.released(aggregateId), {});
      }
    },
  },
});

const bookingFailures = {
  declined: 'paymentDeclined',
  insufficientFunds: 'insufficientFunds',
  notCharged: 'timeout',
  abandoned: 'timeout',
} as const;

export const relayPayments = processor('relay-payments', {
  source: payment,
  uses: { sagas },
  on: {
    PaymentProcessed: ({ data }, { sagas }) => sagas.signal(data.bookingId, signals.paid, {}),
    PaymentFailed: ({ data }, { sagas }) =>
      sagas.signal(data.bookingId, signals.paid, { failure: bookingFailures[data.reason] }),
  },
});
