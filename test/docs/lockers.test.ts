import { test } from 'vitest';
import { given } from '../../src/kernel/testing.ts';
import { endRentals, giveBack, openRentals, rent, rental } from './lockers.ts';

const unrented = given(rental, [], { id: 'r1', at: 0 });
const rented = unrented.and({ type: 'LockerRented', data: { locker: 7, endsAt: 60_000 } });

test('an aggregate decides', async () => {
  await unrented.when(rent, { locker: 7, seconds: 60 }).thenEvents(...rented.events);
  await unrented.when(rent, { locker: 7, seconds: 90_000 }).thenRefused('too_long');
});

test('a projection shows', () => {
  rented.whenProjected(openRentals).thenRows({ id: 'r1', locker: 7 });
});

test('a processor waits, and then sends', async () => {
  await rented.whenProcessed(endRentals).thenEffects({ againAt: 60_000 });
  await rented.whenProcessed(endRentals, { now: 60_000 }).thenEffects([giveBack, 'r1', {}]);
});
