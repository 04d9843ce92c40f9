import type Sqlite from 'better-sqlite3';
import { outboxLeases, type Store } from '../../kernel/ports/store.ts';
import { connectToSnapshot, failureToOpen } from './connect.ts';
import { checkPages } from './damage.ts';
import { Database } from './database.ts';
import { SqliteStore } from './store.ts';

/** A file as it was at one instant. It cannot be written to. */
export interface Snapshot {
  readonly store: Store;
  /** The streams with a commit that is unpublished, or a message that some consumer has yet to finish. */
  readonly streamsInFlight: ReadonlySet<string>;
  /** The outbox's place is past the end of the feed, so it would pass over the next commits. */
  readonly isOutboxAhead: boolean;
  close(): void;
}

export function openSnapshot(file: string): Snapshot {
  const database = new Database(file, connectToSnapshot);
  const { sqlite } = database;
  try {
    checkPages(sqlite, 'integrity');
    const store = new SqliteStore(database);
    const published = store.feeds.events.placeOf(outboxLeases) ?? 0;
    const end = sqlite.prepare("SELECT seq FROM sqlite_sequence WHERE name = 'events'").pluck();
    return {
      store,
      streamsInFlight: streamsInFlight(sqlite, published),
      isOutboxAhead: published > Number(end.get() ?? 0),
      close: database.close.bind(database),
    };
  } catch (cause) {
    database.close();
    throw failureToOpen(file, cause);
  }
}

function streamsInFlight(sqlite: Sqlite.Database, published: number): Set<string> {
  const column = (sql: string): string[] => sqlite.prepare<[], string>(sql).pluck().all();
  const inboxes = column("SELECT name FROM sqlite_schema WHERE name GLOB 'inbox:*'");
  return new Set([
    ...column(`SELECT DISTINCT partition FROM events NOT INDEXED WHERE position > ${published}`),
    ...inboxes.flatMap((table) => column(`SELECT DISTINCT session_id FROM "${table}"`)),
  ]);
}
