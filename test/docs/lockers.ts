import { z } from 'zod';
import {
  aggregate,
  pageOf,
  paging,
  partitionsFor,
  processor,
  projection,
  query,
  refuse,
  shardOf,
} from '../../src/kernel/index.ts';

export const rental = aggregate('rental', {
  events: {
    LockerRented: z.object({ locker: z.int(), endsAt: z.number() }),
    LockerReturned: z.object({}),
  },
  initial: { isOpen: false },
  evolve: {
    LockerRented: () => ({ isOpen: true }),
    LockerReturned: () => ({ isOpen: false }),
  },
});

export const rent = rental.command('rent', {
  route: 'POST rentals',
  summary: 'Rent a locker',
  access: 'signedIn',
  input: z.strictObject({ locker: z.int().positive(), seconds: z.int().positive() }),
  creates: 'always',
  unique: { field: 'locker', until: ({ isOpen }) => !isOpen },
  refusals: { too_long: 'A locker is rented for a day at most.' },
  decide: (_, { locker, seconds }, { now }) =>
    seconds > 86_400
      ? refuse('too_long')
      : [{ type: 'LockerRented', data: { locker, endsAt: now + seconds * 1000 } }],
});

export const giveBack = rental.command('giveBack', {
  route: 'POST rentals/{id}/return',
  summary: 'Give a locker back',
  access: 'owner',
  input: z.strictObject({}),
  decide: ({ isOpen }) => (isOpen ? [{ type: 'LockerReturned', data: {} }] : []),
});

export const openRentals = projection('open-rentals', {
  source: rental,
  forEachReader: true,
  partitions: ({ aggregateId }) => [shardOf(aggregateId)],
  initial: 0,
  evolve: { LockerRented: (_, { locker }) => locker, LockerReturned: () => 0 },
  rows: (locker, { id }) => (locker ? { [id]: { id, locker } } : {}),
});

export const listRentals = query('listRentals', {
  route: 'GET rentals',
  summary: 'List the open rentals',
  access: 'signedIn',
  input: paging,
  output: pageOf(z.object({ id: z.string(), locker: z.int() })),
  show: (page, { list, caller }) =>
    list(openRentals, { ...page, partitions: partitionsFor(caller) }),
});

export const endRentals = processor('end-rentals', {
  source: rental,
  on: {
    LockerRented: {
      due: ({ data }) => data.endsAt,
      run: ({ aggregateId }, { send }) => send(giveBack, aggregateId, {}),
    },
  },
});
