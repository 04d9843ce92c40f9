import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { connect, type Connection } from './connect.ts';
import { damageIn, type DamageError } from './damage.ts';

const retryDelayMs = 1000;
/** A commit costs as much as dozens of writes, so it waits while each turn brings more. */
const mostTurnsPerCommit = 3;

interface Transaction {
  readonly committed: Promise<void>;
  resolve(): void;
  reject(reason: unknown): void;
}

/** A SQLite file in which all the writes of a few turns of the event loop share one commit. */
export class Database {
  readonly sqlite: Sqlite.Database;
  /** Settles when a statement first meets a corrupt page. Nothing is written after that. */
  readonly damaged: Promise<DamageError>;
  #damage: DamageError | undefined;
  #announceDamage!: (damage: DamageError) => void;
  readonly #connection: Connection;
  readonly #begin: Sqlite.Statement;
  readonly #commit: Sqlite.Statement;
  readonly #listeners: ((committed: boolean) => void)[] = [];
  #transaction: Transaction | undefined;
  #isGrowing = false;
  // A crash may have come between a delete and the emptying of the log.
  #mustEmptyLog = true;
  #laterCommit: NodeJS.Timeout | undefined;

  constructor(file: string, open = connect) {
    this.damaged = new Promise((resolve) => (this.#announceDamage = resolve));
    this.#connection = open(file);
    this.sqlite = this.#connection.sqlite;
    this.#begin = this.sqlite.prepare('BEGIN IMMEDIATE');
    this.#commit = this.sqlite.prepare('COMMIT');
  }

  /** Does `work` now, and answers after the commit. If it throws, the commit's writes all fail. */
  async write<T>(work: () => T): Promise<T> {
    const { committed } = this.#transaction ?? this.#start();
    this.#isGrowing = true;
    let result: T;
    try {
      result = work();
    } catch (error) {
      this.#rollBack(error);
      throw error;
    }
    await committed;
    return result;
  }

  /** For a statement outside `write`. */
  read<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      this.#notice(error);
      throw error;
    }
  }

  /** Holds back something just read until all that it may have seen is committed. */
  confirmed<T>(sample: T): T | Promise<T> {
    return this.#transaction ? this.#transaction.committed.then(() => sample) : sample;
  }

  /** When the open transaction, if there is one, has ended in either way. */
  async settled(): Promise<void> {
    await this.#transaction?.committed.catch(() => undefined);
  }

  /** For work that has no caller to tell: waits out a full disk, and gives up on closing or damage. */
  async persevere<T>(attempt: () => T | Promise<T>): Promise<T | undefined> {
    while (this.sqlite.open && !this.#damage) {
      try {
        return await attempt();
      } catch (error) {
        this.#notice(error);
        await sleep(retryDelayMs, undefined, { ref: false });
      }
    }
    return undefined;
  }

  /** The write-ahead log keeps old pages, and with them whatever was deleted. */
  emptyLogAfterCommit(): void {
    this.#mustEmptyLog = true;
  }

  /** Keeps memory in step with the file. Listeners hear before any writer does. */
  onTransactionEnd(listener: (committed: boolean) => void): void {
    this.#listeners.push(listener);
  }

  close(): void {
    this.#finish();
    this.#connection.close();
  }

  #start(): Transaction {
    if (this.#damage) throw this.#damage;
    this.#begin.run();
    let settle!: Omit<Transaction, 'committed'>;
    const committed = new Promise<void>((resolve, reject) => (settle = { resolve, reject }));
    // Nobody is waiting yet if the very first write throws.
    committed.catch(() => undefined);
    this.#transaction = { committed, ...settle };
    setImmediate(this.#endTurn, this.#transaction, 1);
    return this.#transaction;
  }

  readonly #endTurn = (transaction: Transaction, turns: number): void => {
    if (transaction !== this.#transaction) return;
    if (!this.#isGrowing || turns === mostTurnsPerCommit) {
      this.#finish();
      return;
    }
    this.#isGrowing = false;
    setImmediate(this.#endTurn, transaction, turns + 1);
  };

  #finish(): void {
    if (!this.#transaction) return;
    try {
      this.#commit.run();
    } catch (error) {
      this.#rollBack(error);
      return;
    }
    if (this.#mustEmptyLog) this.#emptyLog();
    this.#end(true)?.resolve();
  }

  /** A reader from outside, such as a backup, or a full disk puts this off until a later commit. */
  #emptyLog(): void {
    try {
      this.#mustEmptyLog = this.sqlite.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0;
    } catch {
      this.#mustEmptyLog = true;
    }
    if (!this.#mustEmptyLog || this.#laterCommit) return;
    this.#laterCommit = setTimeout(() => {
      this.#laterCommit = undefined;
      void this.persevere(() => this.write(() => undefined));
    }, retryDelayMs).unref();
  }

  #notice(error: unknown): void {
    this.#damage ??= damageIn(this.sqlite.name, error);
    if (this.#damage) this.#announceDamage(this.#damage);
  }

  #rollBack(reason: unknown): void {
    this.#notice(reason);
    // After some errors, SQLite has rolled back already.
    if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
    this.#end(false)?.reject(reason);
  }

  #end(committed: boolean): Transaction | undefined {
    const ended = this.#transaction;
    this.#transaction = undefined;
    for (const listener of this.#listeners) listener(committed);
    return ended;
  }
}
