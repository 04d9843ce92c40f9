import { beforeAll, expect, it } from 'vitest';
import { costOfBooking, totalOf } from '../../bench/azure/booking-cost.ts';

let bills: Awaited<ReturnType<typeof costOfBooking>>;
beforeAll(async () => {
  bills = await costOfBooking(1);
});

// `npm run cost` shows which function a difference comes from.
it.each([
  ['wallet', { writes: 23, messages: 12, deliveries: 16 }, { reads: 11, queries: 14, units: 625 }],
  ['card', { writes: 22, messages: 12, deliveries: 15 }, { reads: 12, queries: 14, units: 665 }],
] as const)('holds what a booking by %s asks of Azure', (method, exactly, atMost) => {
  // That timer's requests are shared by all the bookings of its interval.
  const { 'index-history': _, ...own } = bills[method];
  const total = totalOf(own);
  expect(total).toMatchObject(exactly);
  // Whether a total is cached depends on the shard that an id falls in.
  expect(total.reads).toBeLessThanOrEqual(atMost.reads);
  expect(total.queries).toBeLessThanOrEqual(atMost.queries);
  expect(total.requestUnits).toBeLessThanOrEqual(atMost.units);
});
