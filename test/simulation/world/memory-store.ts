import { checkName, checkWrites } from '../../../src/adapters/limits.ts';
import type {
  Container,
  FeedItem,
  KeyRange,
  Store,
  StoredItem,
  Write,
} from '../../../src/kernel/ports/store.ts';

interface Logged {
  readonly item: FeedItem;
  readonly etag: string;
  readonly writtenAt: number;
}

type Partition = Map<string, StoredItem>;

/** A Store whose every call takes effect at once. */
export class MemoryStore implements Store {
  readonly containers: Record<Container, Map<string, Partition>> = {
    events: new Map(),
    snapshots: new Map(),
    views: new Map(),
    personal: new Map(),
  };
  /** Every write in order, including those since replaced or deleted. */
  readonly logs: Record<'events' | 'personal', Logged[]> = { events: [], personal: [] };
  /** The outbox's cursor. */
  lease = '0';
  onEvents: () => void = () => undefined;
  #writes = 0;

  async read(container: Container, partition: string, key: string) {
    checkName(partition);
    checkName(key);
    return this.containers[container].get(partition)?.get(key);
  }

  async write(container: Container, partition: string, writes: readonly Write[]) {
    checkWrites(partition, writes);
    const items: Partition = this.containers[container].get(partition) ?? new Map();
    const changes = new Map<string, StoredItem | undefined>();
    const etags: string[] = [];
    for (const write of writes) {
      const { key } = write;
      if (!isAllowed(write, (changes.has(key) ? changes : items).get(key))) {
        return { ok: false } as const;
      }
      const etag = String(++this.#writes);
      etags.push(etag);
      changes.set(key, write.op === 'delete' ? undefined : { key, body: write.body, etag });
    }
    this.containers[container].set(partition, items);
    const log = container === 'events' || container === 'personal' ? this.logs[container] : [];
    for (const [id, change] of changes) {
      if (change) {
        const { body, etag } = change;
        items.set(id, change);
        log.push({ item: { id, partition, body }, etag, writtenAt: Date.now() });
      } else items.delete(id);
    }
    if (container === 'events') this.onEvents();
    return { ok: true, etags } as const;
  }

  async range(container: Container, partition: string, { from, to, limit, descending }: KeyRange) {
    checkName(partition);
    const items = [...(this.containers[container].get(partition)?.values() ?? [])];
    return items
      .filter(({ key }) => from <= key && key < to)
      .sort((one, other) => (one.key < other.key === !descending ? -1 : 1))
      .slice(0, limit)
      .map(({ key, body }) => ({ key, body }));
  }

  async feed(container: 'events' | 'personal', cursor: string | undefined, limit: number) {
    const log = this.logs[container];
    const items: FeedItem[] = [];
    let place = Number(cursor ?? 0);
    for (; place < log.length && items.length < limit; place++) {
      const { item, etag } = log[place] as Logged;
      const latest = this.containers[container].get(item.partition)?.get(item.id);
      if (latest?.etag === etag) items.push(item);
    }
    return { items, cursor: String(place), remaining: log.length - place };
  }

  async lag() {
    const pending = this.logs.events.slice(Number(this.lease));
    const oldestAgeMs = pending[0] ? Date.now() - pending[0].writtenAt : 0;
    return { pending: pending.length, oldestAgeMs };
  }
}

function isAllowed(write: Write, existing: StoredItem | undefined): boolean {
  switch (write.op) {
    case 'create':
      return !existing;
    case 'replace':
      return existing?.etag === write.etag;
    case 'delete':
      return !!existing;
    case 'upsert':
      return true;
  }
}
