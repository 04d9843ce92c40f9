import { projection, shardOf, type Counts, type Recorded } from '../../kernel/index.ts';
import { booking } from '../travel/published.ts';
import { monthlyTotals, type Tally } from './daily-totals.ts';

interface Outcomes {
  readonly revenue: readonly Tally[];
  readonly failures: readonly Tally[];
}

/** Figures on the UTC day of an event. */
export function tallyOf(
  { occurredAt }: Pick<Recorded, 'occurredAt'>,
  group: string,
  figures: Counts,
): Tally {
  return { date: occurredAt.slice(0, 10), group, figures };
}

const none: Outcomes = { revenue: [], failures: [] };

/** Serves two reports, and hears only how a booking ends: one message and one write for most. */
export const bookingOutcomes = projection('booking-outcomes', {
  source: booking,
  partitions: ({ aggregateId }) => [shardOf(aggregateId)],
  initial: none,
  evolve: {
    BookingConfirmed: (state, { currency, totalAmount }, event) => ({
      ...state,
      revenue: [tallyOf(event, currency, { confirmed: 1, gross: totalAmount })],
    }),
    BookingCancelled: (state, { currency }, event) => ({
      ...state,
      revenue: [...state.revenue, tallyOf(event, currency, { cancelled: 1 })],
    }),
    BookingFailed: (state, { reason }, event) => ({
      ...state,
      failures: [tallyOf(event, reason, { count: 1 })],
    }),
  },
  totals: ({ revenue, failures }) => ({
    ...monthlyTotals('revenue', revenue),
    ...monthlyTotals('failures', failures),
  }),
});
