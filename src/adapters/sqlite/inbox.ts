import type { Inbox, Message } from '../../kernel/ports/bus.ts';
import type { Database } from './database.ts';
import type { StoredMessage } from './message-table.ts';
import { PendingMessages } from './pending-messages.ts';
import type { DeadLetter, Delivery } from './sources.ts';

/** Service Bus's own names for the reasons, which consumers go by. */
const deadLetterDescriptions = {
  MaxDeliveryCountExceeded: 'Every delivery that the entity allows was abandoned.',
  TTLExpiredException: 'The message outlived its time to live.',
  'Session ID is null': 'The entity has sessions, and the message names none.',
};

/** A queue or a subscription: what becomes of each message in it. */
export class SqliteInbox {
  readonly settings: Inbox;
  readonly messages: PendingMessages;
  readonly #database: Database;
  readonly #path: string;
  readonly #deadLetters: () => PendingMessages;

  constructor(
    database: Database,
    settings: Inbox,
    path: string,
    deadLetters: () => PendingMessages,
  ) {
    this.settings = settings;
    this.messages = new PendingMessages(database, settings.name, settings.sessions);
    this.#database = database;
    this.#path = path;
    this.#deadLetters = deadLetters;
  }

  /** Into memory. It is durable only after a `save`. */
  accept(message: Message): void {
    if (this.#takes(message)) this.messages.add(message);
    else this.#deadLetters().add(message, this.#deadLetter('Session ID is null'));
  }

  /** Those in which something that it accepted may be in memory alone. */
  listsToSave(): PendingMessages[] {
    return [this.messages, this.#deadLetters()].filter((list) => !list.isSafeUpTo(list.last));
  }

  /** Belongs inside `Database.write`. */
  acceptSaved(message: Message): void {
    if (this.#takes(message)) this.messages.addSaved(message);
    else this.#deadLetters().addSaved(message, this.#deadLetter('Session ID is null'));
  }

  /** Offers a message until it is completed or dead-lettered, or the receiver stops. */
  async deliver(
    stored: StoredMessage,
    handle: (delivery: Delivery) => Promise<boolean>,
    signal: AbortSignal,
  ): Promise<void> {
    const { maxDeliveries, timeToLiveSeconds = Infinity } = this.settings;
    const stopped = (): boolean => signal.aborted;
    let message = stored;
    while (!stopped()) {
      if (Date.now() > message.enqueuedAt + timeToLiveSeconds * 1000) {
        return this.#giveUp(message, 'TTLExpiredException');
      }
      if (await handle(message)) {
        if (this.messages.drop(stored)) return;
        // Not awaited: a crash before the commit only repeats the delivery.
        void this.#write(() => {
          this.messages.remove(stored);
        });
        return;
      }
      // A handler cut short by a shutdown has not failed.
      if (stopped()) return;
      if (message.deliveryCount >= maxDeliveries) {
        return this.#giveUp(message, 'MaxDeliveryCountExceeded');
      }
      await this.#write(() => {
        this.messages.countFailure(stored);
      });
      message = { ...message, deliveryCount: message.deliveryCount + 1 };
    }
  }

  #giveUp(message: StoredMessage, reason: keyof typeof deadLetterDescriptions): Promise<void> {
    return this.#write(() => {
      this.messages.remove(message);
      this.#deadLetters().addSaved(message, this.#deadLetter(reason));
    });
  }

  #takes({ sessionId }: Message): boolean {
    return !this.settings.sessions || sessionId !== undefined;
  }

  #deadLetter(reason: keyof typeof deadLetterDescriptions): DeadLetter {
    return { reason, description: deadLetterDescriptions[reason], source: this.#path };
  }

  #write(change: () => void): Promise<void> {
    return this.#database.persevere(() => this.#database.write(change));
  }
}
