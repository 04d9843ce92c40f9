import fc from 'fast-check';
import { expect, it } from 'vitest';
import { diary, makeEntry } from '../../src/domain/event-management/sessions-and-shifts/diary.ts';
import { announcement, noDetails, orgEvent } from '../../src/domain/event-management/org-event.ts';
import { updateEvent } from '../../src/domain/event-management/organising.ts';
import { releasePlace, takePlace } from '../../src/domain/event-management/registrations/places.ts';
import { isSeated } from '../../src/domain/event-management/seating.ts';
import { given, person } from '../../src/kernel/testing.ts';

const times = { startsAt: '2999-06-01T08:00:00Z', endsAt: '2999-06-01T18:00:00Z' };
const staff = { caller: person('operator-1', true) };
const anyone = { registrationId: 'r' };

function created(capacity: number) {
  const data = { ...announcement('e', { ...noDetails, ...times, capacity }), organizerId: 'o' };
  return given(orgEvent, [{ type: 'EventCreated', data }], { id: 'e' });
}

it('seats the first of those who are left, as a plain list would', async () => {
  const step = fc.tuple(fc.constantFrom('join', 'join', 'join', 'leave', 'resize'), fc.nat(20));
  const property = fc.asyncProperty(fc.array(step, { size: 'medium' }), async (steps) => {
    let [capacity, arrivals] = [2, 0];
    let event = created(capacity);
    const queue: number[] = [];
    for (const [action, number] of steps) {
      const seatedBefore = queue.slice(0, capacity);
      const { length } = event.events;
      if (action === 'join') {
        queue.push(++arrivals);
        event = await event.after(takePlace, anyone);
      } else if (action === 'resize') {
        if (number % 8 >= seatedBefore.length) capacity = number % 8;
        event = await event.after(updateEvent, { capacity: number % 8 }, staff);
      } else {
        for (const place of queue.splice(number % queue.length, 1)) {
          event = await event.after(releasePlace, { ...anyone, place });
        }
      }

      const { seating } = event.state;
      const seated = queue.slice(0, capacity);
      const told = event.events.slice(length).flatMap(({ type, data }) => {
        if (type === 'PlaceTaken') return data.isSeated ? [data.place] : [];
        if (type !== 'WaitlistPromoted') return [];
        return queue.filter((place) => place >= data.first && place <= data.last);
      });
      expect({
        seated: queue.filter((place) => isSeated(seating, place)),
        counts: [seating.registered, seating.waitlisted],
        told,
      }).toEqual({
        seated,
        counts: [seated.length, queue.length - seated.length],
        told: seated.filter((place) => !seatedBefore.includes(place)),
      });
      expect(seating.waiting.length).toBeLessThanOrEqual(seating.waitlisted);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

it('promotes nobody once the event is over, until it is extended', async () => {
  const later = { ...staff, now: Date.parse(times.endsAt) };
  const full = await (await created(1).after(takePlace, anyone)).after(takePlace, anyone);
  const left = await full.after(releasePlace, { ...anyone, place: 1 }, later);
  expect(left.state.seating).toMatchObject({ registered: 0, waitlisted: 1 });
  await left.when(takePlace, anyone, later).thenRefused('event_over');
  const extended = await left.after(updateEvent, { endsAt: '2999-06-02T00:00:00Z' }, later);
  expect(extended.state.seating).toMatchObject({ registered: 1, waitlisted: 0 });
});

it('bounds a diary, which forgets what is over', async () => {
  const instant = (minute: number) => new Date(Date.UTC(2999, 0, 1, 0, minute)).toISOString();
  const entryAt = (minute: number) => ({
    ...{ engagementId: `s-${minute}`, revision: 1, orgEventId: 'e', kind: 'session' as const },
    ...{ startsAt: instant(minute), endsAt: instant(minute + 1) },
  });
  const entries = Array.from({ length: 2000 }, (_, minute) => entryAt(minute));
  const input = { entry: entryAt(2000), whose: 'Room' };
  const decideAt = (minute: number) =>
    makeEntry.decide(entries, input, {
      now: Date.parse(instant(minute)),
      facts: { cancelledEvents: [] },
    } as never);
  expect(decideAt(0)).toMatchObject({ code: 'diary_full' });
  expect(decideAt(1)).toMatchObject([{ type: 'DiaryEntryMade' }]);

  const early = await given(diary).after(makeEntry, { ...input, entry: entryAt(0) });
  const late = await early.after(makeEntry, input, { now: Date.parse(instant(1)) });
  expect(late.state).toEqual([input.entry]);
});
