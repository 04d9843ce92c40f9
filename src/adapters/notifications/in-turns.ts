import { bulkhead } from 'cockatiel';
import { claimMs, type Courier, type Handover } from '../../domain/notifications/couriers.ts';

/** For the wait, and again for the sending, which leaves half of a claim to spare. */
const deadlineMs = claimMs / 4;
/** Of a subscription's 256 sessions, one slow service may hold this many. */
const busyFrom = 64;

export type Send<Parcel> = (parcel: Parcel, deadline: AbortSignal) => Promise<Handover>;

/**
 * Sends a few at a time. The deadline starts with the turn: otherwise a long line would cut
 * messages off halfway, and those may arrive twice.
 */
export function inTurns<Parcel>(atOnce: number, send: Send<Parcel>): Courier<Parcel> {
  const turns = bulkhead(atOnce, Infinity);
  let unfinished = 0;
  return {
    isBusy: () => unfinished >= busyFrom,
    async send(parcel) {
      const latestStart = Date.now() + deadlineMs;
      unfinished++;
      try {
        return await turns.execute<Handover>(() =>
          Date.now() < latestStart
            ? send(parcel, AbortSignal.timeout(deadlineMs))
            : { status: 'unavailable', cause: 'Earlier messages took up every connection.' },
        );
      } finally {
        unfinished--;
      }
    },
  };
}
