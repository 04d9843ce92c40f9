import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  outboxLeases,
  type Container,
  type FeedItem,
  type FeedPage,
  type Item,
  type KeyRange,
  type Lag,
  type Store,
  type StoredItem,
  type Write,
  type WriteResult,
} from '../../kernel/ports/store.ts';
import { checkName, checkWrites } from '../limits.ts';
import { ChangeFeed } from './change-feed.ts';
import type { Database } from './database.ts';
import { ItemTable } from './item-table.ts';
import type { FeedRequest, FeedSource } from './sources.ts';

const longPage = 100;

export class SqliteStore implements Store, FeedSource {
  readonly feeds: Record<'events' | 'personal', ChangeFeed>;
  readonly #tables: Record<Container, ItemTable>;

  constructor(database: Database) {
    this.#tables = {
      events: new ItemTable(database, 'events'),
      personal: new ItemTable(database, 'personal'),
      snapshots: new ItemTable(database, 'snapshots'),
      views: new ItemTable(database, 'views'),
    };
    this.feeds = {
      events: new ChangeFeed(database, 'events', this.#tables.events),
      personal: new ChangeFeed(database, 'personal', this.#tables.personal),
    };
  }

  async read(
    container: Container,
    partition: string,
    key: string,
  ): Promise<StoredItem | undefined> {
    checkName(partition);
    checkName(key);
    return this.#tables[container].read(partition, key);
  }

  async write(
    container: Container,
    partition: string,
    writes: readonly Write[],
  ): Promise<WriteResult> {
    checkWrites(partition, writes);
    return await this.#tables[container].write(partition, writes);
  }

  async range(container: Container, partition: string, range: KeyRange): Promise<Item[]> {
    checkName(partition);
    const items = await this.#tables[container].range(partition, range);
    // A reader of page after page would otherwise keep every request waiting.
    if (items.length >= longPage) await nextTurn();
    return items;
  }

  feed(
    container: 'events' | 'personal',
    cursor: string | undefined,
    limit: number,
  ): Promise<FeedPage> {
    return this.feeds[container].page(cursor, limit);
  }

  lag(): Promise<Lag> {
    return this.feeds.events.lag(outboxLeases);
  }

  follow(
    request: FeedRequest,
    handle: (items: readonly FeedItem[]) => Promise<boolean>,
  ): Promise<void> {
    const { container } = request;
    if (container !== 'events' && container !== 'personal') {
      throw new Error(`The container ${container} has no feed`);
    }
    return this.feeds[container].follow(request, handle);
  }
}
