import { checkMessages } from '../../../src/adapters/limits.ts';
import type { Delivery } from '../../../src/adapters/sqlite/sources.ts';
import type { Bus, Inbox, Message, Topology } from '../../../src/kernel/ports/bus.ts';

interface Entry {
  delivery: Delivery;
  isLocked: boolean;
}

/** A message in hand. Its session is held until one of these is called. */
export interface Lock {
  readonly delivery: Delivery;
  complete(): void;
  abandon(): void;
  deadLetter(reason: string): void;
}

/** A queue or a subscription. */
export class MemoryInbox {
  readonly settings: Inbox;
  readonly entries: Entry[] = [];
  /** A message may have become free. */
  onChange: () => void = () => undefined;
  readonly #path: string;
  readonly #bus: MemoryBus;

  constructor(bus: MemoryBus, settings: Inbox, path: string) {
    this.settings = settings;
    this.#path = path;
    this.#bus = bus;
  }

  add(message: Omit<Delivery, 'deliveryCount' | 'enqueuedAt'>): void {
    const delivery = { ...message, deliveryCount: 1, enqueuedAt: Date.now() };
    this.entries.push({ delivery, isLocked: false });
    this.onChange();
  }

  lock(): Lock | undefined {
    const { sessions, maxDeliveries, deadLettersTo = '' } = this.settings;
    const held = new Set<string | undefined>();
    const entry = this.entries.find(({ delivery, isLocked }) => {
      if (isLocked && sessions) held.add(delivery.sessionId);
      return !isLocked && !held.has(delivery.sessionId);
    });
    if (!entry) return undefined;
    entry.isLocked = true;
    const { delivery } = entry;
    const complete = () => {
      this.entries.splice(this.entries.indexOf(entry), 1);
      this.onChange();
    };
    const deadLetter = (reason: string) => {
      complete();
      const why = { reason, description: 'The broker gave up.', source: this.#path };
      this.#bus.inbox(deadLettersTo).add({ ...delivery, deadLetter: why });
    };
    const abandon = () => {
      if (delivery.deliveryCount >= maxDeliveries) return deadLetter('MaxDeliveryCountExceeded');
      entry.delivery = { ...delivery, deliveryCount: delivery.deliveryCount + 1 };
      entry.isLocked = false;
      this.onChange();
    };
    return { delivery, complete, abandon, deadLetter };
  }
}

interface Destination {
  readonly duplicateWindowSeconds?: number;
  readonly firstSeen: Map<string, number>;
  route(message: Message): void;
}

/** A Bus whose every call takes effect at once. */
export class MemoryBus implements Bus {
  readonly inboxes = new Map<string, MemoryInbox>();
  /** Every message that it has taken. */
  readonly log: Message[] = [];
  readonly #destinations = new Map<string, Destination>();

  constructor({ topic, subscriptions, queues }: Topology) {
    const routes = subscriptions.map((subscription) => ({
      inbox: this.#open(subscription, `${topic.name}/Subscriptions/${subscription.name}`),
      rules: Object.values(subscription.rules).map((rule) => Object.entries(rule)),
    }));
    const route = (message: Message) => {
      const has = ([name, value]: [string, string]) => message.properties[name] === value;
      for (const { inbox, rules } of routes) {
        if (rules.some((rule) => rule.every(has))) inbox.add(message);
      }
    };
    this.#destinations.set(topic.name, { ...topic, firstSeen: new Map(), route });
    for (const queue of queues) {
      const inbox = this.#open(queue, queue.name);
      const route = (message: Message) => inbox.add(message);
      this.#destinations.set(queue.name, { ...queue, firstSeen: new Map(), route });
    }
  }

  async send(name: string, messages: readonly Message[]) {
    const { duplicateWindowSeconds = 0, firstSeen, route } = named(this.#destinations, name);
    checkMessages(messages);
    const now = Date.now();
    for (const { deliverAt = now, ...message } of messages) {
      const seenAt = firstSeen.get(message.messageId) ?? -Infinity;
      if (now < seenAt + duplicateWindowSeconds * 1000) continue;
      firstSeen.set(message.messageId, now);
      this.log.push(message);
      if (deliverAt > now) setTimeout(route, deliverAt - now + 1, message).unref();
      else route(message);
    }
  }

  async backlog(name: string) {
    const { entries } = this.inbox(name);
    const oldestAgeMs = entries[0] ? Date.now() - entries[0].delivery.enqueuedAt : 0;
    return { count: entries.length, oldestAgeMs };
  }

  inbox(name: string): MemoryInbox {
    return named(this.inboxes, name);
  }

  #open(settings: Inbox, path: string): MemoryInbox {
    const inbox = new MemoryInbox(this, settings, path);
    this.inboxes.set(settings.name, inbox);
    return inbox;
  }
}

function named<Entity>(entities: ReadonlyMap<string, Entity>, name: string): Entity {
  const entity = entities.get(name);
  if (!entity) throw new Error(`${name} is not in the topology`);
  return entity;
}
