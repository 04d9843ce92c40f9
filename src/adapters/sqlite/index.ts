import type { Topology } from '../../kernel/ports/bus.ts';
import { SqliteBus } from './bus.ts';
import { failureToOpen } from './connect.ts';
import { Database } from './database.ts';
import { SqliteStore } from './store.ts';
import { TaskHub } from './task-hub.ts';

/** All that one SQLite file stands in for: Cosmos DB, Service Bus and Durable's storage. */
export interface SqliteDatabase {
  readonly store: SqliteStore;
  readonly bus: SqliteBus;
  readonly taskHub: TaskHub;
  /** Settles if the file turns out to be damaged. It takes no write after that. */
  readonly damaged: Promise<Error>;
  /** Commits what is pending, and frees the file for another process. */
  close(): void;
}

/** `file` may be `:memory:`. Its folder must exist. */
export function openDatabase(file: string, topology: Topology): SqliteDatabase {
  const database = new Database(file);
  try {
    const store = new SqliteStore(database);
    const taskHub = new TaskHub(database);
    const bus = new SqliteBus(database, topology);
    const close = (): void => {
      bus.close();
      database.close();
    };
    return { store, bus, taskHub, damaged: database.damaged, close };
  } catch (error) {
    database.close();
    throw failureToOpen(file, error);
  }
}
