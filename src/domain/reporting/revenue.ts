import { z } from 'zod';
import { projection, shardOf } from '../../kernel/index.ts';
import { payment } from '../payments/published.ts';
import { date } from '../shared/dates.ts';
import { monthlyTotals, readTallies, type Tally } from './daily-totals.ts';
import { bookingOutcomes, tallyOf } from './outcomes.ts';
import { range, report } from './report.ts';

interface Refunds {
  /** A charge whose booking failed was never revenue, so its way back is no refund. */
  readonly hasBookingFailed: boolean;
  readonly paid: readonly Tally[];
}

const none: Refunds = { hasBookingFailed: false, paid: [] };

export const paidRefunds = projection('paid-refunds', {
  source: payment,
  // A failure comes before any refund, and is read with the first. Most have none.
  partitions: ({ type, aggregateId }) => (type === 'PaymentFailed' ? [] : [shardOf(aggregateId)]),
  initial: none,
  evolve: {
    PaymentFailed: (state) => ({ ...state, hasBookingFailed: true }),
    PaymentAbandoned: (state) => ({ ...state, hasBookingFailed: true }),
    RefundCompleted: (state, { currency, amount, reason }, event) =>
      reason === 'duplicate'
        ? state
        : { ...state, paid: [...state.paid, tallyOf(event, currency, { refunded: amount })] },
  },
  totals: ({ hasBookingFailed, paid }) => monthlyTotals('revenue', hasBookingFailed ? [] : paid),
});

const views = [bookingOutcomes, paidRefunds];

export const revenueReport = report('revenueReport', {
  path: 'revenue',
  summary: 'Report revenue by UTC day and currency',
  basis: { countedBy: 'factDate', timeZone: 'UTC' },
  views,
  input: range,
  item: z.object({
    date,
    currency: z.string(),
    confirmed: z.int().describe('Bookings confirmed on this day, whatever became of them'),
    cancelled: z.int().describe('Bookings cancelled on this day'),
    gross: z.int().describe('The totals of those confirmed, in minor units'),
    refunded: z.int().describe('Paid back on this day for confirmed bookings, in minor units'),
    net: z.int().describe('Gross less refunded'),
  }),
  async items(days, reader) {
    const tallies = await readTallies(reader, views, 'revenue', days);
    return tallies.map(({ date, group: currency, figures }) => {
      const { confirmed = 0, cancelled = 0, gross = 0, refunded = 0 } = figures;
      return { date, currency, confirmed, cancelled, gross, refunded, net: gross - refunded };
    });
  },
});
