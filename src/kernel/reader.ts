import { erase } from './personal/erasure.ts';
import { findStreams } from './personal/look-ups.ts';
import { readRecord } from './personal/records.ts';
import type { Bus } from './ports/bus.ts';
import type { Store } from './ports/store.ts';
import { redeliver } from './publishing/redelivery.ts';
import { republish } from './publishing/republish.ts';
import { topologyOf } from './publishing/topology.ts';
import type { Catalog } from './slices/catalog.ts';
import { serviceAt, type Provision } from './slices/service-port.ts';
import type { Reader, System } from './slices/tools.ts';
import { Follower } from './views/follower.ts';
import type { Rebuilder } from './views/rebuilder.ts';
import type { Views } from './views/views.ts';
import { asStored, eventsAfter } from './writing/commits.ts';
import { readFiled } from './writing/filed-events.ts';
import { prune } from './writing/prune.ts';
import type { Streams } from './writing/streams.ts';

interface Parts {
  readonly catalog: Catalog;
  readonly store: Store;
  readonly bus: Bus;
  readonly streams: Streams;
  readonly views: Views;
  readonly rebuilder: Rebuilder;
  readonly hashKey: string;
  readonly provisions: readonly Provision[];
}

export function readerOf(parts: Parts): Reader {
  const { store, streams, views, hashKey, provisions } = parts;
  return {
    ...views.showing([]),
    read: (of, id) => streams.current(of, id),
    recall(of, id) {
      const cached = streams.cached(of, id);
      return cached?.acl ? Promise.resolve(cached) : streams.current(of, id);
    },
    async reveal(ref, schema) {
      const value = (await readRecord(store, ref))?.value;
      return value === undefined ? undefined : schema.parse(value);
    },
    lookUp: (of, text, page) => findStreams(store, hashKey, of.category, text, page),
    serviceAt: (port) => serviceAt(port, provisions),
    system: systemOf(parts),
  };
}

function systemOf(parts: Parts): System {
  const { catalog, store, bus, rebuilder } = parts;
  const { subscriptions, queues } = topologyOf(catalog);
  const follower = new Follower(store);
  const inboxes = [...subscriptions, ...queues];
  return {
    catalog,
    isEmpty: async () => (await store.feed('events', undefined, 1)).items.length === 0,
    lag: () => store.lag(),
    backlogs: () =>
      Promise.all(inboxes.map(async ({ name }) => ({ name, ...(await bus.backlog(name)) }))),
    events: (category, id, after, limit) =>
      eventsAfter(store, catalog.aggregates.get(category) ?? asStored(category), id, after, limit),
    hasInbox: (name) => inboxes.some((inbox) => inbox.name === name),
    redeliver: (replay) => redeliver(bus, replay),
    lastFiled: async (of, id, key) => (await readFiled(store, of, id, [key])).get(key) as never,
    follow: (index, mostMs) => follower.follow(index, mostMs),
    notes: (index, partition, range) => follower.notes(index, partition, range),
    republish: (run) => republish(store, bus, run),
    fill: (walk) => rebuilder.fill(walk),
    clear: (walk) => rebuilder.clear(walk),
    prune: (of, id) => prune(store, of, id),
    erase: (sub) => erase(parts, sub),
  };
}
