import { createRequire } from 'node:module';
import { registerFunctions, topology, type Platform } from '../../src/functions/index.ts';
import { generations, pauses } from '../../src/kernel/index.ts';
import type { Bus } from '../../src/kernel/ports/bus.ts';
import type { Item, Store } from '../../src/kernel/ports/store.ts';
import { partsOfStream } from '../../src/kernel/slices/ids.ts';
import { sum } from '../support/numbers.ts';

export const nothing = {
  reads: 0,
  queries: 0,
  writes: 0,
  /** Of what an instance checks once a second at most, however many bookings there are. */
  leaseReads: 0,
  requestUnits: 0,
  sends: 0,
  messages: 0,
  deliveries: 0,
  executions: 0,
};
export type Counts = typeof nothing;
type Count = (what: keyof Counts, by?: number) => void;

// Microsoft's published figures for 1 KB. Strong consistency doubles reads.
const units = { read: 2, query: 5.6, queriedKilobyte: 0.2, create: 5.5, delete: 5.5, rewrite: 11 };
const kilobytes = (items: readonly Partial<Item>[]) =>
  sum(items.map(({ body = '' }) => Math.max(1, body.length / 1024)));
const queryUnits = (items: readonly Partial<Item>[]) =>
  units.query + units.queriedKilobyte * kilobytes(items);

const leased: readonly string[] = [generations.category, pauses.category];

function countedStore(store: Store, count: Count): Store {
  function countRead(kind: 'reads' | 'queries', partition: string, requestUnits: number): void {
    if (leased.includes(partsOfStream(partition).category)) return count('leaseReads');
    count(kind);
    count('requestUnits', requestUnits);
  }
  return {
    read(container, partition, key) {
      countRead('reads', partition, units.read);
      return store.read(container, partition, key);
    },
    async range(container, partition, range) {
      const items = await store.range(container, partition, range);
      countRead('queries', partition, queryUnits(items));
      return items;
    },
    write(container, partition, writes) {
      count('writes');
      for (const write of writes) {
        const each =
          write.op === 'create' || write.op === 'delete' ? units[write.op] : units.rewrite;
        count('requestUnits', each * kilobytes([write]));
      }
      return store.write(container, partition, writes);
    },
    async feed(...request) {
      const page = await store.feed(...request);
      countRead('queries', '', queryUnits(page.items));
      return page;
    },
    lag: () => store.lag(),
  };
}

const countedBus = (bus: Bus, count: Count): Bus => ({
  send(destination, messages) {
    count('sends');
    count('messages', messages.length);
    return bus.send(destination, messages);
  },
  backlog: (inbox) => bus.backlog(inbox),
});

type Handler = (...input: unknown[]) => unknown;

export const inboxes = [...topology.subscriptions, ...topology.queues].map(({ name }) => name);

/**
 * Registers the app once for each of Flex's scale groups, keeping only that group's functions, so
 * that no cache is shared. Timers are left out.
 */
export function registerCounted(platform: Platform, counterOf: (group: string) => Count): void {
  const core = createRequire(import.meta.url)('@azure/functions-core') as {
    registerFunction(registration: { name: string }, handler: Handler): void;
  };
  const { registerFunction } = core;
  for (const group of ['http', 'outbox', 'booking-saga', ...inboxes]) {
    const count = counterOf(group);
    core.registerFunction = (registration, handler) => {
      if (registration.name.replace(/-v\d.*/, '') !== group) return;
      registerFunction(registration, (...input) => {
        count('executions');
        if (inboxes.includes(group)) count('deliveries');
        return handler(...input);
      });
    };
    const [store, bus] = [countedStore(platform.store, count), countedBus(platform.bus, count)];
    registerFunctions({ ...platform, store, bus });
  }
  core.registerFunction = registerFunction;
}
