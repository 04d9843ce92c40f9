import { z } from 'zod';
import { pageOf, paging, query, refuse } from '../../../kernel/index.ts';
import { money } from '../../shared/money.ts';
import { auditedReason } from '../../shared/text.ts';

import { booking, isSettled, status } from '../booking.ts';
import { compensation } from '../settlement.ts';
import { openBookingsBefore, stuckAfterMs } from './open-bookings.ts';

export const listStuckBookings = query('listStuckBookings', {
  route: 'GET ops/stuck-bookings',
  summary: 'List the bookings that have stayed unsettled, oldest first',
  access: 'staff',
  input: paging.extend({
    olderThanSeconds: z.coerce
      .number()
      .int()
      .min(0)
      .max(365 * 86_400)
      .default(stuckAfterMs / 1000),
  }),
  output: pageOf(
    z.object({
      id: z.string(),
      version: z.int(),
      status,
      userId: z.string(),
      requestedAt: z.iso.datetime(),
      total: money,
    }),
  ),
  async show({ olderThanSeconds, ...page }, tools) {
    const before = tools.now - olderThanSeconds * 1000 + 1;
    const { items: rows, next } = await openBookingsBefore(tools, before, page);
    const items = rows.map(({ id, version, state }) => {
      const { status, userId, requestedAt, totalAmount: amount, currency } = state;
      return { id, version, status, userId, requestedAt, total: { amount, currency } };
    });
    return { items, next };
  },
});

const restart = { type: 'SagaRestartRequested', data: {} } as const;

const byStaff = {
  access: 'staff',
  input: z.strictObject({ reason: auditedReason }),
  continues: true,
  answer: z.object({ status }),
  refusals: { already_settled: 'The booking is confirmed, failed or cancelled.' },
} as const;

export const retryBooking = booking.command('retry', {
  ...byStaff,
  route: 'POST ops/bookings/{id}/retry',
  summary: 'Give an unsettled booking a new saga, which goes on from where it is',
  decide: (state) => (isSettled(state) ? refuse('already_settled') : [restart]),
});

/** Decided on the booking's stream, so it cannot be confirmed once this is answered. */
export const compensateBooking = booking.command('compensate', {
  ...byStaff,
  route: 'POST ops/bookings/{id}/compensation',
  summary: 'Fail an unsettled booking, free its stock and give back any money',
  decide: (state, _, { id }) =>
    isSettled(state) ? refuse('already_settled') : [...compensation(id, state, 'timeout'), restart],
});
