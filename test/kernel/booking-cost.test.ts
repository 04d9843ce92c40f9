import { beforeAll, expect, it } from 'vitest';
import { costOfBooking, totalOf } from '../../bench/azure/booking-cost.ts';

let bills: Awaited<ReturnType<typeof costOfBooking>>;
beforeAll(async () => {
  bills = await costOfBooking(1);
});

// `npm run cost` shows which function a difference comes from.
it.each([
  ['wallet', { queries: 4, writes: 23, messages: 12, deliveries: 16 }, { reads: 8, units: 480 }],
  ['card', { queries: 4, writes: 22, messages: 12, deliveries: 15 }, { reads: 9, units: 515 }],
] as const)('holds what a booking by %s asks of Azure', (method, exactly, atMost) => {
  // That timer's requests are shared by all the bookings of its interval.
  const { 'index-history': _, ...own } = bills[method];
  const total = totalOf(own);
  expect(total).toMatchObject(exactly);
  // Whether a total is cached depends on the shard that an id falls in.
  expect(total.reads).toBeLessThanOrEqual(atMost.reads);
  expect(total.requestUnits).toBeLessThanOrEqual(atMost.units);
});
