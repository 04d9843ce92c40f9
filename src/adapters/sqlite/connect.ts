import Sqlite from 'better-sqlite3';
import { messageOf } from '../../kernel/support/errors.ts';

const formatVersion = 1;

export interface Connection {
  readonly sqlite: Sqlite.Database;
  close(): void;
}

/** Opens `file`, or `:memory:`, for durable writing by this process alone. */
export function connect(file: string): Connection {
  const lock = file === ':memory:' ? undefined : lockAgainstOthers(file);
  let sqlite: Sqlite.Database | undefined;
  const close = (): void => {
    sqlite?.close();
    lock?.close();
  };
  try {
    // No other process writes, and waiting for one that reads would stall every request.
    sqlite = new Sqlite(file, { timeout: 0 });
    configure(sqlite);
    return { sqlite, close };
  } catch (cause) {
    close();
    throw new Error(`Cannot open ${file}: ${messageOf(cause)}`, { cause });
  }
}

/**
 * The system drops the lock when the process dies, however it dies. It is held on a file of its
 * own, so that the data can still be read from outside, as a backup must.
 */
function lockAgainstOthers(file: string): Sqlite.Database {
  const lock = new Sqlite(`${file}.lock`, { timeout: 0 });
  try {
    return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (cause) {
    lock.close();
    if (!(cause instanceof Sqlite.SqliteError && cause.code === 'SQLITE_BUSY')) throw cause;
    throw new Error(`${file} is in use by another Waybill. Stop it, or choose another folder.`, {
      cause,
    });
  }
}

function configure(sqlite: Sqlite.Database): void {
  const version = sqlite.pragma('user_version', { simple: true }) as number;
  if (version > formatVersion) {
    throw new Error(
      `it was written by a newer Waybill, in format ${version}; this one reads format ${formatVersion}`,
    );
  }
  sqlite.pragma('journal_mode = WAL');
  sqlite.pragma('synchronous = FULL');
  sqlite.pragma('secure_delete = ON');
  sqlite.pragma('temp_store = MEMORY');
  // A checkpoint copies a page once however often it was rewritten, so fewer of them copy less.
  sqlite.pragma('wal_autocheckpoint = 10000');
  if (version < formatVersion) sqlite.pragma(`user_version = ${formatVersion}`);
}
