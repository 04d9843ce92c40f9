import { z } from 'zod';
import { allConsumers, pauses, query, shards, type QueryTools } from '../../kernel/index.ts';
import { gateway } from '../payments/published.ts';
import {
  booking,
  bookings,
  countOpenBookings,
  isSettled,
  openBookingsBefore,
  stuckAfterMs,
} from '../travel/published.ts';
import { countRunningRuns } from './dead-letter-runs/run-progress.ts';
import {
  countLetters,
  parkedMessages,
  prefixes,
  type LetterCounts,
} from './dead-letters/parked-messages.ts';
import { isPausable } from './dead-letters/pausing.ts';

const mostChecked = 200;

/** While the view of bookings is paused or has dead letters, only their streams tell the truth. */
async function countUnsettledAmongLatest(tools: QueryTools): Promise<number> {
  const { read, list, now } = tools;
  const missed = [prefixes.held, prefixes.consumer].map(async (prefixOf) => {
    const latest = { partitions: shards, limit: mostChecked, descending: true };
    const { items } = await list(parkedMessages, { ...latest, prefix: prefixOf(bookings.name) });
    return items.flatMap(({ bookingId }) => bookingId ?? []);
  });
  const open = openBookingsBefore(tools, now + 1).then(({ items }) => items.map(({ id }) => id));
  const ids = new Set((await Promise.all([open, ...missed])).flat());
  const streams = await Promise.all([...ids].map((id) => read(booking, id)));
  return streams.filter(({ state }) => !isSettled(state)).length;
}

/** Work that goes on while every queue is empty: a saga that waits, or a run between batches. */
async function ongoing(
  tools: QueryTools,
): Promise<{ sagas: number; runs: number; letters: LetterCounts }> {
  const [open, runs, letters] = await Promise.all([
    countOpenBookings(tools),
    countRunningRuns(tools),
    countLetters(tools),
  ]);
  const isViewBehind = letters.hasAny(bookings.name);
  return { sagas: isViewBehind ? await countUnsettledAmongLatest(tools) : open, runs, letters };
}

const consumer = z.object({
  name: z.string(),
  backlog: z.int(),
  oldestAgeMs: z.number(),
  pausable: z.boolean(),
  paused: z.boolean(),
  held: z.int().describe('Messages that wait for it to be resumed'),
});

export const getStatus = query('getStatus', {
  route: 'GET ops/status',
  summary: 'See whether the system is keeping up',
  access: 'staff',
  output: z.object({
    idle: z
      .boolean()
      .describe('Nothing is unpublished, queued, in a handler, or in a running saga or run'),
    outbox: z.object({ pending: z.int(), oldestAgeMs: z.number() }),
    consumers: z.array(consumer).describe('Any of these can be paused'),
    triageConsumers: z.array(consumer).describe('Pausing rests on these, so they cannot be paused'),
    sagas: z.object({
      running: z.int(),
      stuck: z.int().describe('Unsettled for five minutes, counted up to 200'),
    }),
    deadLetters: z.int(),
    deadLetterRuns: z.int().describe('Those that are running'),
    gateway: z.object({
      breaker: z.enum(['closed', 'open', 'halfOpen']).describe('On the instance that answers'),
    }),
  }),
  async show(_, tools) {
    const { system, read, serviceAt, now } = tools;
    // Work moves between the queues and the views, so the views are read on both sides of them.
    const before = await ongoing(tools);
    const [outbox, backlogs] = await Promise.all([system.lag(), system.backlogs()]);
    const [{ sagas: running, runs, letters }, stuck, { state: paused }] = await Promise.all([
      ongoing(tools),
      openBookingsBefore(tools, now - stuckAfterMs),
      read(pauses, allConsumers),
    ]);
    const isDrained = outbox.pending === 0 && backlogs.every(({ count }) => count === 0);
    const consumers = backlogs.map(({ name, count, oldestAgeMs }) => ({
      name,
      backlog: count,
      oldestAgeMs,
      pausable: isPausable(name, tools),
      paused: paused.includes(name),
      held: letters.heldFor(name),
    }));
    return {
      idle: isDrained && before.sagas + before.runs + running + runs === 0,
      outbox,
      consumers: consumers.filter(({ pausable }) => pausable),
      triageConsumers: consumers.filter(({ pausable }) => !pausable),
      sagas: { running, stuck: stuck.items.length },
      deadLetters: letters.parked,
      deadLetterRuns: runs,
      gateway: { breaker: serviceAt(gateway).breaker?.() ?? 'closed' },
    };
  },
});
