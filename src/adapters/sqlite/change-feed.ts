import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Statement } from 'better-sqlite3';
import type { FeedItem, FeedPage, Lag } from '../../kernel/ports/store.ts';
import type { Database } from './database.ts';
import type { ItemTable } from './item-table.ts';
import type { FeedRequest } from './sources.ts';

type Lease = FeedRequest['lease'];
type Row = [position: number, id: string, partition: string, body: string];

/** Cosmos DB cuts a page at this size too. A count alone lets large commits fill the memory. */
const maxPageCharacters = 4 * 1024 * 1024;

/** The items of one container in the order of writing, and the leases that mark places in it. */
export class ChangeFeed {
  readonly #database: Database;
  readonly #container: string;
  readonly #table: ItemTable;
  readonly #selectPage: Statement<[after: number, limit: number], Row>;
  readonly #selectOldest: Statement<[after: number], { position: number; writtenAt: number }>;
  readonly #selectEnd: Statement<[], number | null>;
  readonly #selectLease: Statement<[name: string], number>;
  readonly #putLease: Statement<[name: string, position: number]>;

  constructor(database: Database, container: 'events' | 'personal', table: ItemTable) {
    const { sqlite } = database;
    const after = `FROM ${container} WHERE position > ? AND typeof(partition) = 'text' ORDER BY position`;
    sqlite.exec(
      'CREATE TABLE IF NOT EXISTS leases (name TEXT PRIMARY KEY, position INTEGER) WITHOUT ROWID',
    );
    this.#database = database;
    this.#container = container;
    this.#table = table;
    this.#selectPage = sqlite
      .prepare<[number, number], Row>(`SELECT position, key, partition, body ${after} LIMIT +?`)
      .raw();
    this.#selectOldest = sqlite.prepare(`SELECT position, written_at AS writtenAt ${after}`);
    this.#selectEnd = sqlite.prepare<[], number>(`SELECT max(position) FROM ${container}`).pluck();
    this.#selectLease = sqlite
      .prepare<[string], number>('SELECT position FROM leases WHERE name = ?')
      .pluck();
    this.#putLease = sqlite.prepare('REPLACE INTO leases VALUES (?, ?)');
  }

  async page(cursor: string | undefined, limit: number): Promise<FeedPage> {
    const after = Number(cursor ?? 0);
    if (!Number.isSafeInteger(after)) throw new Error(`${String(cursor)} is not a feed cursor`);
    const page = this.#database.read(() => this.#pageAfter(after, limit));
    // A walk that finds nothing to write would otherwise keep every request waiting.
    return nextTurn(await this.#database.confirmed(page));
  }

  #pageAfter(after: number, limit: number, upTo = Infinity): FeedPage {
    const items: FeedItem[] = [];
    let [last, characters] = [after, 0];
    for (const [position, id, partition, body] of this.#selectPage.iterate(after, limit)) {
      if (position > upTo) break;
      items.push({ id, partition, body });
      last = position;
      characters += body.length;
      if (characters >= maxPageCharacters) break;
    }
    const full = items.length === limit || characters >= maxPageCharacters;
    return { items, cursor: String(last), remaining: full ? this.#end() - last : 0 };
  }

  /** A difference of positions, as Cosmos DB's estimate is: a rewritten item may count twice. */
  async lag(lease: Lease): Promise<Lag> {
    const oldest = this.#selectOldest.get(this.placeOf(lease) ?? 0);
    return this.#database.confirmed({
      pending: oldest ? this.#end() - oldest.position + 1 : 0,
      oldestAgeMs: oldest ? Math.max(0, Date.now() - oldest.writtenAt) : 0,
    });
  }

  placeOf(lease: Lease): number | undefined {
    return this.#selectLease.get(this.#nameOf(lease));
  }

  checkpoint(lease: Lease, cursor: string): Promise<unknown> {
    return this.#database.write(() => this.#putLease.run(this.#nameOf(lease), Number(cursor)));
  }

  async follow(
    { lease, fromBeginning, maxItems, signal }: FeedRequest,
    handle: (items: readonly FeedItem[]) => Promise<boolean>,
  ): Promise<void> {
    const database = this.#database;
    signal.addEventListener('abort', this.#table.written.ring);
    let cursor = await database.persevere(() => this.#acquire(lease, fromBeginning));
    let checkpointed: Promise<unknown> | undefined;
    const stopped = (): boolean => signal.aborted;

    while (!stopped()) {
      // Asked for before the read, so that a write just after it is not missed.
      const written = this.#table.written.next();
      // Only what is committed, so that it need not wait for the transaction that is open.
      const page = await database.persevere(() =>
        this.#pageAfter(Number(cursor), maxItems, this.#table.committedUpTo),
      );
      if (!page || stopped()) break;
      if (page.items.length === 0) {
        await written;
      } else if (await handle(page.items)) {
        cursor = page.cursor;
        await checkpointed;
        checkpointed = database.persevere(() => this.checkpoint(lease, page.cursor));
      }
    }
    await checkpointed;
  }

  async #acquire(lease: Lease, fromBeginning: boolean): Promise<string> {
    const position = this.placeOf(lease);
    const cursor = String(position ?? (fromBeginning ? 0 : this.#end()));
    await this.checkpoint(lease, cursor);
    return cursor;
  }

  #end(): number {
    return this.#selectEnd.get() ?? 0;
  }

  #nameOf({ container, prefix }: Lease): string {
    return `${container}/${prefix}/${this.#container}`;
  }
}
