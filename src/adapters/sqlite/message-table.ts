import type { Statement } from 'better-sqlite3';
import type { Database } from './database.ts';
import type { Delivery } from './sources.ts';

export interface StoredMessage extends Delivery {
  readonly position: number;
}

type Row = [
  position: number,
  sessionId: string | null,
  enqueuedAt: number,
  failures: number,
  headers: string,
  body: string,
];
type Headers = Pick<Delivery, 'messageId' | 'correlationId' | 'properties' | 'deadLetter'>;

/** The saved messages of one inbox. Changes belong inside `Database.write`. */
export class MessageTable {
  #last: number;
  #count: number;
  #committed: { last: number; count: number };

  readonly #insert: Statement<Row>;
  readonly #delete: Statement<[position: number]>;
  readonly #countFailure: Statement<[position: number]>;
  readonly #selectOldest: Statement<[], number>;
  readonly #selectPage: Statement<[after: number, upTo: number, limit: number], Row>;
  readonly #selectInSession: Statement<
    [sessionId: string | null, after: number, upTo: number],
    Row
  >;

  constructor(database: Database, name: string, sessions: boolean) {
    const { sqlite } = database;
    const table = `"inbox:${name}"`;
    sqlite.exec(`CREATE TABLE IF NOT EXISTS ${table} (
      position INTEGER PRIMARY KEY, session_id TEXT, enqueued_at INTEGER, failures INTEGER,
      headers TEXT, body TEXT)`);
    if (sessions) {
      sqlite.exec(`CREATE INDEX IF NOT EXISTS "sessions:${name}" ON ${table} (session_id)`);
    }
    const between = 'position > ? AND position <= ? ORDER BY position';
    this.#insert = sqlite.prepare(`INSERT INTO ${table} VALUES (?, ?, ?, ?, ?, ?)`);
    this.#delete = sqlite.prepare(`DELETE FROM ${table} WHERE position = ?`);
    this.#countFailure = sqlite.prepare(
      `UPDATE ${table} SET failures = failures + 1 WHERE position = ?`,
    );
    this.#selectOldest = sqlite
      .prepare<[], number>(`SELECT enqueued_at FROM ${table} ORDER BY position`)
      .pluck();
    this.#selectPage = sqlite
      .prepare<[number, number, number], Row>(`SELECT * FROM ${table} WHERE ${between} LIMIT +?`)
      .raw();
    this.#selectInSession = sqlite
      .prepare<[string | null, number, number], Row>(
        `SELECT * FROM ${table} WHERE session_id IS ? AND ${between}`,
      )
      .raw();

    this.#committed = sqlite
      .prepare(`SELECT coalesce(max(position), 0) AS last, count(*) AS count FROM ${table}`)
      .get() as { last: number; count: number };
    this.#last = this.#committed.last;
    this.#count = this.#committed.count;
    database.onTransactionEnd((committed) => {
      if (!committed) {
        this.#last = this.#committed.last;
        this.#count = this.#committed.count;
      }
      this.#committed.last = this.#last;
      this.#committed.count = this.#count;
    });
  }

  get last(): number {
    return this.#last;
  }

  get count(): number {
    return this.#count;
  }

  insert(message: StoredMessage): void {
    const { position, sessionId = null, enqueuedAt, body } = message;
    const { messageId, correlationId, properties, deadLetter } = message;
    const headers: Headers = { messageId, correlationId, properties, deadLetter };
    this.#insert.run(position, sessionId, enqueuedAt, 0, JSON.stringify(headers), body);
    this.#last = position;
    this.#count++;
  }

  remove({ position }: StoredMessage): void {
    this.#count -= this.#delete.run(position).changes;
  }

  countFailure({ position }: StoredMessage): void {
    this.#countFailure.run(position);
  }

  oldestEnqueuedAt(): number | undefined {
    return this.#count > 0 ? this.#selectOldest.get() : undefined;
  }

  page(after: number, limit: number): StoredMessage[] {
    return after < this.#last ? this.#selectPage.all(after, this.#last, limit).map(toMessage) : [];
  }

  nextInSession({ sessionId, position }: StoredMessage, upTo: number): StoredMessage | undefined {
    const row =
      position < this.#last
        ? this.#selectInSession.get(sessionId ?? null, position, upTo)
        : undefined;
    return row && toMessage(row);
  }
}

function toMessage([position, sessionId, enqueuedAt, failures, headers, body]: Row): StoredMessage {
  const { messageId, correlationId, properties, deadLetter } = JSON.parse(headers) as Headers;
  return {
    position,
    messageId,
    sessionId: sessionId ?? undefined,
    correlationId,
    properties,
    body,
    enqueuedAt,
    deliveryCount: failures + 1,
    deadLetter,
  };
}
