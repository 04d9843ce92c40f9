import type { Backlog, Message } from '../../kernel/ports/bus.ts';
import { Bell } from './bell.ts';
import type { Database } from './database.ts';
import { MessageTable, type StoredMessage } from './message-table.ts';
import type { DeadLetter } from './sources.ts';

/**
 * The messages of one inbox, in order of arrival. A new one is offered from memory at once, and most
 * are completed before their sender asks for a `save`, so they never cost a write.
 */
export class PendingMessages {
  readonly arrived = new Bell();
  readonly #table: MessageTable;
  #last: number;
  /** By position. They all come after those in the table. */
  #unsaved = new Map<number, StoredMessage>();
  /** In the table, unless the transaction fails. */
  readonly #saving = new Map<number, StoredMessage>();

  constructor(database: Database, name: string, sessions: boolean) {
    this.#table = new MessageTable(database, name, sessions);
    this.#last = this.#table.last;
    database.onTransactionEnd((committed) => {
      if (this.#saving.size === 0) return;
      if (!committed) this.#unsaved = new Map([...this.#saving, ...this.#unsaved]);
      this.#saving.clear();
    });
  }

  /** Whether every message up to a position is on disk, or completed. */
  isSafeUpTo(position: number): boolean {
    const [oldest = Infinity] = (this.#saving.size > 0 ? this.#saving : this.#unsaved).keys();
    return oldest > position;
  }

  add(message: Message, deadLetter?: DeadLetter): void {
    const stored = this.#numbered(message, deadLetter);
    this.#unsaved.set(stored.position, stored);
  }

  /** The position of the newest message. */
  get last(): number {
    return this.#last;
  }

  /** True if it had not been saved, and so is gone without a write. */
  drop({ position }: StoredMessage): boolean {
    return this.#unsaved.delete(position);
  }

  // The next four belong inside `Database.write`.

  save(upTo = Infinity): void {
    for (const [position, message] of this.#unsaved) {
      if (position > upTo) return;
      this.#table.insert(message);
      this.#saving.set(position, message);
      this.#unsaved.delete(position);
    }
  }

  /** For a message that leaves another table in the same transaction. */
  addSaved(message: Message, deadLetter?: DeadLetter): void {
    this.save();
    this.#table.insert(this.#numbered(message, deadLetter));
  }

  remove(message: StoredMessage): void {
    this.save(message.position);
    this.#table.remove(message);
  }

  countFailure(message: StoredMessage): void {
    this.save(message.position);
    this.#table.countFailure(message);
  }

  backlog(): Backlog {
    const now = Date.now();
    const oldest =
      this.#table.oldestEnqueuedAt() ?? this.#unsaved.values().next().value?.enqueuedAt;
    return {
      count: this.#table.count + this.#unsaved.size,
      oldestAgeMs: Math.max(0, now - (oldest ?? now)),
    };
  }

  page(after: number, limit: number): StoredMessage[] {
    const page = this.#table.page(after, limit);
    for (const message of this.#unsaved.values()) {
      if (page.length === limit) break;
      if (message.position > after) page.push(message);
    }
    return page;
  }

  nextInSession(message: StoredMessage, upTo: number): StoredMessage | undefined {
    const saved = this.#table.nextInSession(message, upTo);
    if (saved) return saved;
    for (const next of this.#unsaved.values()) {
      if (next.position > upTo) break;
      if (next.position > message.position && next.sessionId === message.sessionId) return next;
    }
    return undefined;
  }

  #numbered(message: Message, deadLetter?: DeadLetter): StoredMessage {
    const { messageId, sessionId, correlationId, properties, body } = message;
    const position = ++this.#last;
    this.arrived.ring();
    return {
      position,
      messageId,
      sessionId,
      correlationId,
      properties,
      body,
      enqueuedAt: Date.now(),
      deliveryCount: 1,
      deadLetter,
    };
  }
}
