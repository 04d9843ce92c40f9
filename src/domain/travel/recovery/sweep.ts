import type { Actor } from '../../../kernel/index.ts';

import type { Sagas } from '../sagas.ts';
import { openBookingsBefore, stuckAfterMs } from './open-bookings.ts';

/** Gives a saga back to each booking that has stayed unsettled without one, and counts the stuck. */
export async function sweepBookings(
  actor: Actor,
  sagas: Sagas,
  sagaTimeoutMs: number,
): Promise<number> {
  const now = actor.now();

  async function revive(bookingId: string, correlationId: string): Promise<void> {
    const lastActiveAt = await sagas.lastActiveAt(bookingId);
    if (lastActiveAt === undefined) {
      // The saga's command ids derive from its cause, so each booking needs its own.
      await sagas.start(bookingId, { correlationId, causationId: `sweep.${bookingId}` });
    } else if (lastActiveAt < now - sagaTimeoutMs - stuckAfterMs) {
      // It has slept through its own timer. The next sweep starts it afresh.
      await sagas.end(bookingId);
    }
  }

  const { items: overdue } = await openBookingsBefore(actor, now - sagaTimeoutMs);
  // A failure must neither hold up the others nor hide the count: it may be why they are stuck.
  const revivals = await Promise.allSettled(
    overdue.map(({ id, state }) => revive(id, state.correlationId)),
  );
  let stuck = 0;
  overdue.forEach(({ id: bookingId, state: { requestedAt, status } }, index) => {
    if (Date.parse(requestedAt) >= now - stuckAfterMs) return;
    stuck++;
    const revival = revivals[index];
    const error = revival?.status === 'rejected' ? String(revival.reason) : undefined;
    actor.alert('booking_stuck', 'A booking is still unsettled', { bookingId, status, error });
  });
  return stuck;
}
