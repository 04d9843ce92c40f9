import { renameSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { messageOf } from '../../kernel/support/errors.ts';
import { checkFiles, checkPages, damageIn, sizeOf } from './damage.ts';

const formatVersion = 1;
/** Reading a larger file whole would delay each restart. Its damage shows when a read meets it. */
const mostBytesCheckedAtStart = 32 * 1024 * 1024;
const restingLogBytes = 64 * 1024 * 1024;

export interface Connection {
  readonly sqlite: Sqlite.Database;
  close(): void;
}

/** Opens `file`, or `:memory:`, for durable writing by this process alone. */
export function connect(file: string): Connection {
  let lock: Sqlite.Database | undefined;
  let sqlite: Sqlite.Database | undefined;
  const close = (): void => {
    sqlite?.close();
    lock?.close();
  };
  try {
    if (file !== ':memory:') {
      lock = lockAgainstOthers(file);
      checkFiles(file);
      if (sizeOf(file) === undefined) create(file);
    }
    sqlite = new Sqlite(file);
    checkFormat(sqlite);
    if ((sizeOf(file) ?? Infinity) <= mostBytesCheckedAtStart) checkPages(sqlite, 'quick');
    configure(sqlite);
    return { sqlite, close };
  } catch (cause) {
    close();
    throw failureToOpen(file, cause);
  }
}

/** Shows `file` as it is at this instant until it is closed, whatever a running Waybill writes. */
export function connectToSnapshot(file: string): Connection {
  let sqlite: Sqlite.Database | undefined;
  try {
    checkFiles(file);
    sqlite = new Sqlite(file, { readonly: true }).exec('BEGIN');
    checkFormat(sqlite);
    return { sqlite, close: sqlite.close.bind(sqlite) };
  } catch (cause) {
    sqlite?.close();
    throw failureToOpen(file, cause);
  }
}

export function failureToOpen(file: string, cause: unknown): Error {
  return damageIn(file, cause) ?? new Error(`Cannot open ${file}: ${messageOf(cause)}`, { cause });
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
    const isTaken = cause instanceof Sqlite.SqliteError && cause.code === 'SQLITE_BUSY';
    const why = isTaken
      ? 'it is in use by another Waybill. Stop it, or choose another folder.'
      : `${file}.lock cannot be locked (${messageOf(cause)}). It holds no data.`;
    throw new Error(why, { cause });
  }
}

/** Under another name first, so that an empty file is always damage and never a crash's leavings. */
function create(file: string): void {
  const draft = `${file}.new`;
  rmSync(draft, { force: true });
  new Sqlite(draft).exec(`PRAGMA user_version = ${formatVersion}`).close();
  renameSync(draft, file);
}

function checkFormat(sqlite: Sqlite.Database): void {
  const version = sqlite.pragma('user_version', { simple: true }) as number;
  if (version > formatVersion) {
    throw new Error(
      `it was written by a newer Waybill, in format ${version}; this one reads format ${formatVersion}`,
    );
  }
}

function configure(sqlite: Sqlite.Database): void {
  sqlite.pragma('journal_mode = WAL');
  sqlite.pragma('synchronous = FULL');
  sqlite.pragma('secure_delete = ON');
  sqlite.pragma('temp_store = MEMORY');
  // A checkpoint copies a page once however often it was rewritten, so fewer of them copy less.
  sqlite.pragma('wal_autocheckpoint = 10000');
  // The log grows for as long as a backup or an audit reads, and would otherwise keep that size.
  sqlite.pragma(`journal_size_limit = ${restingLogBytes}`);
  // No other process writes, and from here on waiting for one that reads would stall every request.
  sqlite.pragma('busy_timeout = 0');
}
