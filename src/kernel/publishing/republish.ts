import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus } from '../ports/bus.ts';
import type { Store } from '../ports/store.ts';
import type { Republication, System } from '../slices/tools.ts';
import { FeedEnd } from '../support/feed-end.ts';
import { commitsInFeed } from '../writing/commits.ts';
import { messagesInOrder } from './messages.ts';
import { eventTopic } from './topology.ts';

const itemsPerPage = 500;
const pagesPerStretch = 20;
const secondsPerStretch = 5;

/** Paced, because live bookings share the namespace's throughput with it. */
export async function republish(
  store: Store,
  bus: Bus,
  { runId, from, to, eventsPerSecond, cursor: start }: Republication,
): ReturnType<System['republish']> {
  let cursor = start;
  let published = 0;
  const end = new FeedEnd();
  for (
    let pages = 0;
    end.isNear || (pages < pagesPerStretch && published < eventsPerSecond * secondsPerStretch);
    pages++
  ) {
    const page = await store.feed('events', cursor, itemsPerPage);
    if (page.items.length === 0) return { published };
    const events = commitsInFeed(page.items)
      .flat()
      .filter(({ occurredAt }) => {
        const time = Date.parse(occurredAt);
        return time >= from && time < to;
      });
    const messages = messagesInOrder(events, `.${runId}`);
    while (messages.length > 0) {
      const some = messages.splice(0, eventsPerSecond);
      await bus.send(eventTopic, some);
      await sleep((1000 * some.length) / eventsPerSecond);
    }
    published += events.length;
    if (end.isReachedWith(page)) return { published };
    ({ cursor } = page);
  }
  return { published, cursor };
}
