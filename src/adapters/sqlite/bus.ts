import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Backlog, Bus, Inbox, Message, Topology } from '../../kernel/ports/bus.ts';
import { checkMessages } from '../limits.ts';
import type { Database } from './database.ts';
import { DuplicateWindow } from './duplicate-window.ts';
import { SqliteInbox } from './inbox.ts';
import { PendingMessages } from './pending-messages.ts';
import { receive } from './receiver.ts';
import { RuleIndex } from './rule-index.ts';
import { Schedule } from './schedule.ts';
import type { Delivery, MessageSource, ReceiveRequest } from './sources.ts';

/** Most handlers write once or twice. A message that takes longer is saved. */
const commitsToComplete = 2;

/** The topic or a queue. */
interface Destination {
  readonly duplicates: DuplicateWindow;
  readonly inboxes: readonly SqliteInbox[];
  inboxesFor(message: Message): readonly SqliteInbox[];
}

export class SqliteBus implements Bus, MessageSource {
  readonly #database: Database;
  readonly #inboxes = new Map<string, SqliteInbox>();
  readonly #destinations = new Map<string, Destination>();
  readonly #receivers = new Map<string, AbortSignal>();
  readonly #schedule: Schedule;

  constructor(database: Database, { topic, subscriptions, queues }: Topology) {
    this.#database = database;
    const rules = new RuleIndex<SqliteInbox>();
    for (const subscription of subscriptions) {
      const path = `${topic.name}/Subscriptions/${subscription.name}`;
      rules.add(subscription.rules, this.#open(subscription, path));
    }
    this.#destinations.set(topic.name, {
      duplicates: new DuplicateWindow(topic.duplicateWindowSeconds),
      inboxes: [...this.#inboxes.values()],
      inboxesFor: ({ properties }) => rules.passedBy(properties),
    });
    for (const queue of queues) {
      const inboxes = [this.#open(queue, queue.name)];
      this.#destinations.set(queue.name, {
        duplicates: new DuplicateWindow(queue.duplicateWindowSeconds),
        inboxes,
        inboxesFor: () => inboxes,
      });
    }
    for (const { deadLettersTo } of [...subscriptions, ...queues]) {
      if (deadLettersTo !== undefined) named(this.#inboxes, deadLettersTo);
    }
    this.#schedule = new Schedule(database, (name, message) => {
      // The destination may have left the topology while the message waited.
      const destination = this.#destinations.get(name);
      for (const inbox of destination?.inboxesFor(message) ?? []) inbox.acceptSaved(message);
    });
  }

  /** Resolves once each message is on disk, or has been completed by all that it was for. */
  async send(name: string, messages: readonly Message[]): Promise<void> {
    const destination = named(this.#destinations, name);
    checkMessages(messages);
    const now = Date.now();
    const isLater = ({ deliverAt = now }: Message): boolean => deliverAt > now;
    for (const message of messages) {
      if (isLater(message) || !destination.duplicates.admits(message.messageId)) continue;
      for (const inbox of destination.inboxesFor(message)) inbox.accept(message);
    }
    await Promise.all([
      this.#saveUnfinished(destination),
      this.#sendLater(name, destination, messages.filter(isLater)),
    ]);
  }

  async backlog(inbox: string): Promise<Backlog> {
    return this.#database.confirmed(named(this.#inboxes, inbox).messages.backlog());
  }

  receive(
    request: ReceiveRequest,
    handle: (delivery: Delivery) => Promise<boolean>,
  ): Promise<void> {
    const inbox = named(this.#inboxes, request.inbox);
    if (this.#receivers.get(request.inbox)?.aborted === false) {
      throw new Error(`${request.inbox} already has a receiver`);
    }
    this.#receivers.set(request.inbox, request.signal);
    return receive(this.#database, inbox, request, handle);
  }

  close(): void {
    this.#schedule.close();
  }

  /** Of those that have arrived so far. Later ones get their own time to complete. */
  async #saveUnfinished({ inboxes }: Destination): Promise<void> {
    const arrived = inboxes
      .flatMap((inbox) => inbox.listsToSave())
      .map((pending) => ({ pending, last: pending.last }));
    const isSafe = (): boolean => arrived.every(({ pending, last }) => pending.isSafeUpTo(last));
    for (let commits = 0; !isSafe() && commits <= commitsToComplete; commits++) {
      if (commits > 0) await this.#database.settled();
      // For the handlers to start, or to go on from that commit.
      await nextTurn();
    }
    if (isSafe()) return;
    await this.#database.write(() => {
      for (const { pending, last } of arrived) pending.save(last);
    });
  }

  async #sendLater(name: string, { duplicates }: Destination, messages: Message[]): Promise<void> {
    if (messages.length === 0) return;
    const admitted = messages.filter(({ messageId }) => duplicates.admits(messageId));
    try {
      await this.#database.write(() => {
        for (const message of admitted) this.#schedule.add(name, message, message.deliverAt ?? 0);
      });
    } catch (error) {
      for (const { messageId } of admitted) duplicates.forget(messageId);
      throw error;
    }
  }

  #open(settings: Inbox, path: string): SqliteInbox {
    const { name, deadLettersTo } = settings;
    let deadLetters: () => PendingMessages;
    if (deadLettersTo === undefined) {
      const own = new PendingMessages(this.#database, `${name}/$DeadLetterQueue`, false);
      deadLetters = () => own;
    } else {
      deadLetters = () => named(this.#inboxes, deadLettersTo).messages;
    }
    const inbox = new SqliteInbox(this.#database, settings, path, deadLetters);
    this.#inboxes.set(name, inbox);
    return inbox;
  }
}

function named<T>(entities: ReadonlyMap<string, T>, name: string): T {
  const entity = entities.get(name);
  if (!entity) throw new Error(`${name} is not in the topology`);
  return entity;
}
