import { ok } from 'node:assert/strict';
import type { Model } from './model.ts';

/** No event has two live registrations for one email. */
export async function emails({ done, listed }: Model) {
  for (const { streamId: id } of done('EventCreated')) {
    const people = await listed<{ email: string | null; status: string }>(
      `events/${id}/registrations`,
    );
    // Erasure takes the email, and with it the claim.
    const live = people.flatMap(({ email, status }) =>
      email === null || status === 'cancelled' ? [] : email.toLowerCase(),
    );
    ok(new Set(live).size === live.length, `${id} has one email twice: ${live.join(', ')}`);
  }
}

interface Engagement {
  readonly id: string;
  readonly status: string;
  readonly startsAt: string;
  readonly endsAt: string;
  readonly room?: string;
  readonly speakers?: string[];
  readonly userId?: string;
}

/** No room or person is in two places at once. */
export async function diaries({ done, listed }: Model) {
  const lists = done('EventCreated').flatMap(({ streamId: id }) =>
    ['sessions', 'shifts'].map((kind) => listed<Engagement>(`events/${id}/${kind}`)),
  );
  const standing = (await Promise.all(lists)).flat().filter(({ status }) => status === 'scheduled');
  const needs = ({ room, speakers = [], userId }: Engagement) =>
    [room, userId, ...speakers].filter(Boolean);
  for (const [index, one] of standing.entries()) {
    for (const other of standing.slice(index + 1)) {
      const overlap = one.startsAt < other.endsAt && other.startsAt < one.endsAt;
      const shared = needs(one).find((need) => needs(other).includes(need));
      ok(!overlap || !shared, `${shared} is in both ${one.id} and ${other.id}`);
    }
  }
}
