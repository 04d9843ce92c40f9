import { z } from 'zod';
import { aggregate, id, type Reader } from '../../kernel/index.ts';
import { date, daysByMonth, type Days } from '../shared/dates.ts';
import {
  availabilityChange,
  nights,
  stockChanges,
  stockOn,
  unopened,
  wholeMonth,
  withAvailability,
  type Stock,
} from './month.ts';

const hold = z.object({ bookingId: id, offerId: id, location: z.string(), nights });
const releaseReason = z.enum(['failed', 'cancelled']);

/** One stream for each offer and month. Holds are filed by booking, so the state stays small. */
export const inventory = aggregate('inventory', {
  events: {
    AvailabilityApplied: availabilityChange,
    NightsOversubscribed: z.object({ dates: z.array(date) }),
    AllocationDone: hold.extend({ supplierId: z.string() }),
    AllocationFailed: z.object({ bookingId: id }),
    /** With no nights if nothing was held. */
    AllocationReleased: hold.extend({ reason: releaseReason, supplierId: z.string().nullable() }),
    MonthClosed: wholeMonth,
  },
  upcasters: {
    // Its first version was stored before suppliers could be told of it.
    AllocationReleased: [
      (old: z.output<typeof hold> & { reason: z.output<typeof releaseReason> }) => ({
        ...old,
        supplierId: null,
      }),
    ],
  },
  initial: unopened,
  evolve: {
    ...stockChanges,
    NightsOversubscribed: (month) => month,
    AllocationFailed: (month) => month,
  },
  fileUnder: ({ data }) => ('bookingId' in data ? data.bookingId : undefined),
});

export const applyAvailability = inventory.command('applyAvailability', {
  input: availabilityChange,
  creates: 'ifMissing',
  decide(month, data) {
    const applied = { type: 'AvailabilityApplied', data } as const;
    const after = withAvailability(month, data);
    const dates = data.dates.filter(
      (date) => stockOn(after, date).taken > stockOn(after, date).capacity,
    );
    return dates.length > 0
      ? [applied, { type: 'NightsOversubscribed', data: { dates } }]
      : [applied];
  },
});

/** Takes every night or none. A booking gets one answer, and none after its release. */
export const allocate = inventory.command('allocate', {
  input: z.strictObject({ bookingId: id, nights }),
  creates: 'ifMissing',
  recall: ({ bookingId }) => bookingId,
  decide(month, { bookingId, nights }, { id, last }) {
    if (last) return [];
    if (
      !month.offer ||
      nights.some(({ date, quantity }) => stockOn(month, date).available < quantity)
    ) {
      return [{ type: 'AllocationFailed', data: { bookingId } }];
    }
    const { location, supplierId } = month.offer;
    const data = { bookingId, offerId: partsOf(id).offerId, location, nights, supplierId };
    return [{ type: 'AllocationDone', data }];
  },
});

/** Always answers with an event, which also blocks an allocation that it has overtaken. */
export const release = inventory.command('release', {
  input: z.strictObject({ bookingId: id, reason: releaseReason }),
  creates: 'ifMissing',
  recall: ({ bookingId }) => bookingId,
  decide(month, { bookingId, reason }, { id, last }) {
    const nights = last?.type === 'AllocationDone' ? last.data.nights : [];
    const { location = '', supplierId = null } = month.offer ?? {};
    const data = { bookingId, offerId: partsOf(id).offerId, location, nights, reason, supplierId };
    return [{ type: 'AllocationReleased', data }];
  },
});

export function inventoryId(offerId: string, month: string): string {
  return `${offerId}.${month}`;
}

export function partsOf(inventoryId: string): { offerId: string; month: string } {
  const [offerId = '', month = ''] = inventoryId.split('.');
  return { offerId, month };
}

/** Every day of a range, as its months have it now. */
export async function readStock({ read }: Reader, offerId: string, range: Days): Promise<Stock[]> {
  const months = [...daysByMonth(range)].map(async ([month, dates]) => {
    const { state } = await read(inventory, inventoryId(offerId, month));
    return dates.map((date) => stockOn(state, date));
  });
  return (await Promise.all(months)).flat();
}
