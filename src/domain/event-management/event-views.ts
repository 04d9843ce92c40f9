import { z } from 'zod';
import {
  pageOf,
  paging,
  projection,
  query,
  shardOf,
  shards,
  sortable,
} from '../../kernel/index.ts';
import { keyByTime } from '../shared/lists.ts';
import { details, noDetails, orgEvent, withDetails } from './org-event.ts';
import { instant } from './period.ts';
import { counted, countedAsPromoted } from './seating.ts';

const shown = z.object({
  id: z.string(),
  version: z.int(),
  ...details.shape,
  registered: z.int(),
  waitlisted: z.int(),
});

export const orgEvents = projection('org-events', {
  source: orgEvent,
  partitions: ({ aggregateId }) => [shardOf(aggregateId)],
  initial: { ...noDetails, registered: 0, waitlisted: 0, cancelled: 0 },
  evolve: {
    EventCreated: withDetails,
    EventUpdated: withDetails,
    EventCancelled: (state) => ({ ...state, status: 'cancelled' as const }),
    PlaceTaken: (state, { isSeated }) => ({ ...state, ...counted(state, isSeated, 1) }),
    PlaceReleased: (state, { isSeated }) => ({
      ...state,
      ...counted(state, isSeated, -1),
      cancelled: state.cancelled + 1,
    }),
    WaitlistPromoted: (state, data) => ({ ...state, ...countedAsPromoted(state, data) }),
    // Keeps a row's version fit for If-Match.
    ReminderFellDue: (state) => state,
  },
  rows: (state, { id, version }) => ({
    [keyByTime(state.startsAt, id)]: { id, version, ...state },
  }),
});

export const getEvent = orgEvent.query('getEvent', {
  route: 'GET events/{id}',
  summary: 'Read an event',
  access: 'signedIn',
  output: shown,
  show: ({ id, version, state }) => shown.parse({ id, version, ...state, ...state.seating }),
});

export const listEvents = query('listEvents', {
  route: 'GET events',
  summary: 'List events, soonest first',
  access: 'signedIn',
  input: paging.extend({
    from: instant.optional().describe('Leaves out those that start earlier'),
  }),
  output: pageOf(shown),
  csv: { columns: shown.omit({ version: true }).keyof().options },
  async show({ from, limit, cursor = from && sortable(Date.parse(from)) }, { list }) {
    const { items, next } = await list(orgEvents, { partitions: shards, limit, cursor });
    return { items: items.map((row) => shown.parse(row)), next };
  },
});
