import { orgEvent } from '../../domain/event-management/org-event.ts';
import { booking, isSettled } from '../../domain/travel/booking.ts';
import { holdsFor } from '../../domain/travel/holds.ts';
import { inventory } from '../../domain/travel/inventory.ts';
import { stockOn } from '../../domain/travel/month.ts';
import { streamName } from '../../kernel/slices/ids.ts';
import type { Entry } from './books.ts';
import { streamOf } from './findings.ts';
import { lastEvent } from './reading.ts';
import { rule, type Tools } from './rules.ts';

const hold = (bookingId: string, month: string, date: string): Entry => ({
  check: 'stock',
  dueBy: streamName(booking.category, bookingId),
  movedIn: streamName(inventory.category, month),
  what: `holds on ${date}`,
});

/** A closed month may have been pruned of who held what. */
async function isClosed(month: string, { store }: Tools): Promise<boolean> {
  return (await lastEvent(store, inventory, month))?.metadata.closed ?? false;
}

export const stockRules = [
  rule(booking, {
    isSettled,
    async end({ id, state }, _, tools) {
      if (state.status !== 'confirmed') return;
      for (const { id: month, nights } of holdsFor(state.items)) {
        if (await isClosed(month, tools)) continue;
        for (const { date, quantity } of nights) tools.books.due(hold(id, month, date), quantity);
      }
    },
  }),

  rule(inventory, {
    async post({ type, data, aggregateId: month }, tools) {
      if (type !== 'AllocationDone' && type !== 'AllocationReleased') return;
      if (await isClosed(month, tools)) return;
      const sign = type === 'AllocationDone' ? 1 : -1;
      for (const { date, quantity } of data.nights) {
        tools.books.moved(hold(data.bookingId, month, date), sign * quantity);
      }
    },
    // Only a sale is judged: staff may lower a capacity below what a race has sold.
    step(month, event, { findings }) {
      if (event.type !== 'AllocationDone') return;
      for (const { date } of event.data.nights) {
        const { taken, capacity } = stockOn(month, date);
        const detail = `version ${event.version} oversells ${date}: ${taken} of ${capacity}`;
        if (taken > capacity) findings.damage('stock', streamOf(event), detail);
      }
    },
  }),

  rule(orgEvent, {
    step({ seating: { registered }, capacity }, event, { findings }) {
      const seats =
        event.type === 'WaitlistPromoted' || (event.type === 'PlaceTaken' && event.data.isSeated);
      if (!seats || registered <= capacity) return;
      const detail = `version ${event.version} oversells the seats: ${registered} of ${capacity}`;
      findings.damage('stock', streamOf(event), detail);
    },
  }),
];
