import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Statement } from 'better-sqlite3';
import type { Database } from './database.ts';

const purgedAtOnce = 256;

/** What is kept of an orchestration. The text is the host's own business. */
export interface InstanceRecord {
  readonly state: string;
  /** When its next timer is due. */
  readonly wakeAt: number | null;
  /** Whether it has activities that must run again after a restart. */
  readonly busy: boolean;
}

/** The orchestrations of one database. Several hosts may share it. */
export class TaskHub {
  readonly #database: Database;
  readonly #lastInLine = new Map<string, Promise<unknown>>();
  readonly #select: Statement<[id: string], string>;
  readonly #selectBusy: Statement<[], string>;
  readonly #selectDue: Statement<[now: number, limit: number], string>;
  readonly #selectNextWake: Statement<[], number>;
  readonly #selectIdle: Statement<[after: number], { rowid: number; state: string }>;
  readonly #delete: Statement<[rowid: number, state: string]>;
  readonly #put: Statement<[id: string, wakeAt: number | null, busy: number, state: string]>;

  constructor(database: Database) {
    const { sqlite } = database;
    sqlite.exec(`
      CREATE TABLE IF NOT EXISTS instances (
        id TEXT PRIMARY KEY, wake_at INTEGER, busy INTEGER, state TEXT);
      CREATE INDEX IF NOT EXISTS instances_asleep ON instances (wake_at) WHERE wake_at IS NOT NULL;
      CREATE INDEX IF NOT EXISTS instances_busy ON instances (busy) WHERE busy = 1`);
    const column = <Parameters extends unknown[], Value>(
      sql: string,
    ): Statement<Parameters, Value> => sqlite.prepare<Parameters, Value>(sql).pluck();
    this.#database = database;
    this.#select = column('SELECT state FROM instances WHERE id = ?');
    this.#selectBusy = column('SELECT id FROM instances WHERE busy = 1');
    this.#selectDue = column(
      'SELECT id FROM instances WHERE wake_at <= ? ORDER BY wake_at LIMIT +?',
    );
    this.#selectNextWake = column(
      'SELECT wake_at FROM instances WHERE wake_at IS NOT NULL ORDER BY wake_at',
    );
    this.#selectIdle = sqlite.prepare(`
      SELECT rowid, state FROM instances WHERE rowid > ? AND wake_at IS NULL AND busy = 0
      ORDER BY rowid LIMIT ${purgedAtOnce}`);
    this.#delete = sqlite.prepare('DELETE FROM instances WHERE rowid = ? AND state = ?');
    this.#put = sqlite.prepare(`
      INSERT INTO instances VALUES (?, ?, ?, ?) ON CONFLICT (id)
      DO UPDATE SET wake_at = excluded.wake_at, busy = excluded.busy, state = excluded.state`);
  }

  /**
   * Gives `work` an instance to itself. Saving happens inside it, and is awaited there, so the
   * state that it is given is always a committed one.
   */
  withInstance<T>(id: string, work: (state: string | undefined) => T | Promise<T>): Promise<T> {
    const start = (): T | Promise<T> => work(this.#database.read(() => this.#select.get(id)));
    const done = (this.#lastInLine.get(id) ?? Promise.resolve()).then(start);
    const leave = (): void => {
      if (this.#lastInLine.get(id) === left) this.#lastInLine.delete(id);
    };
    const left = done.then(leave, leave);
    this.#lastInLine.set(id, left);
    return done;
  }

  save(id: string, { state, wakeAt, busy }: InstanceRecord): Promise<unknown> {
    return this.#database.write(() => this.#put.run(id, wakeAt, Number(busy), state));
  }

  /** Deletes the instances that have no timer or activity and are spent, and counts them. */
  async purge(isSpent: (state: string) => boolean, signal: AbortSignal): Promise<number> {
    let purged = 0;
    for (let after = 0; !signal.aborted;) {
      const idle = this.#selectIdle.all(after);
      const spent = idle.filter(({ state }) => isSpent(state));
      if (spent.length > 0) {
        await this.#database.write(() => {
          for (const { rowid, state } of spent) purged += this.#delete.run(rowid, state).changes;
        });
      }
      if (idle.length < purgedAtOnce) break;
      after = idle.at(-1)?.rowid ?? after;
      await nextTurn();
    }
    return purged;
  }

  busyIds(): string[] {
    return this.#selectBusy.all();
  }

  dueIds(now: number, limit: number): string[] {
    return this.#selectDue.all(now, limit);
  }

  nextWakeAt(): number {
    return this.#selectNextWake.get() ?? Infinity;
  }

  persevere<T>(attempt: () => T | Promise<T>): Promise<T | undefined> {
    return this.#database.persevere(attempt);
  }
}
