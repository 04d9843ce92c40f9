import { crashed, type Fleet } from './fleet.ts';
import type { MemoryStore } from './memory-store.ts';
import { minutes, type Stage } from './stage.ts';

/** Gives the feed to the outbox function, as the Cosmos DB trigger may. */
export function followFeed(store: MemoryStore, stage: Stage, fleet: Fleet): void {
  const { scheduler, faults, random } = stage;
  let isFollowing = false;

  async function publishBatch() {
    const { items, cursor } = await store.feed('events', store.lease, random.pick([3, 1000, 1000]));
    const batch = faults.strikes('feed: batch shuffled') ? random.shuffled(items) : items;
    const outcome = await fleet.invoke((instance) => instance.publish(batch));
    if (outcome === crashed || !outcome || faults.strikes('feed: batch repeated')) return;
    const setBack = faults.strikes('feed: lease set back') ? random.between(1, 100) : 0;
    store.lease = String(Math.max(0, Number(cursor) - setBack));
  }

  async function follow() {
    isFollowing = true;
    while (Number(store.lease) < store.logs.events.length) {
      const isStalled = faults.strikes('feed: stalled');
      await scheduler.sleep(isStalled ? stage.delayUpTo(2 * minutes) : random.between(1, 100));
      await publishBatch();
    }
    isFollowing = false;
  }

  store.onEvents = () => {
    if (!isFollowing) void follow();
  };
}
