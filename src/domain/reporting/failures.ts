import { z } from 'zod';
import { date } from '../shared/dates.ts';
import { failureReason } from '../travel/published.ts';
import { readTallies } from './daily-totals.ts';
import { bookingOutcomes } from './outcomes.ts';
import { range, report } from './report.ts';

const views = [bookingOutcomes];

export const failuresReport = report('failuresReport', {
  path: 'failures',
  summary: 'Report failed bookings by UTC day and reason',
  basis: { countedBy: 'failureDate', timeZone: 'UTC' },
  views,
  input: range,
  item: z.object({ date, reason: failureReason, count: z.int() }),
  async items(days, reader) {
    const tallies = await readTallies(reader, views, 'failures', days);
    return tallies.map(({ date, group, figures: { count = 0 } }) => {
      return { date, reason: failureReason.parse(group), count };
    });
  },
});
