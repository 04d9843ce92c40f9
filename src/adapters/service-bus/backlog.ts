import type {
  ServiceBusAdministrationClient,
  ServiceBusClient,
  ServiceBusReceiver,
} from '@azure/service-bus';
import Long from 'long';
import type { Backlog, Topology } from '../../kernel/ports/bus.ts';

/**
 * The first message is nearly always the answer. Only a queue keeps scheduled messages among the
 * active ones, and the search past them is bounded.
 */
const peekSizes = [1, 250, 250, 250, 250];

/** By inbox. An ordinary receiver can peek across sessions, and locks none of them. */
export function backlogReaders(
  client: ServiceBusClient,
  admin: ServiceBusAdministrationClient,
  { topic, subscriptions, queues }: Topology,
): Map<string, () => Promise<Backlog>> {
  const options = { skipParsingBodyAsJson: true };
  const readers = new Map<string, () => Promise<Backlog>>();
  const countOf = subscriptionCounter(admin, topic.name);
  for (const { name } of subscriptions) {
    const receiver = client.createReceiver(topic.name, name, options);
    readers.set(name, async () => backlog(await countOf(name), receiver));
  }
  for (const { name } of queues) {
    const receiver = client.createReceiver(name, options);
    readers.set(name, async () =>
      backlog((await admin.getQueueRuntimeProperties(name)).activeMessageCount, receiver),
    );
  }
  return readers;
}

/** Those asked for together share one request, since each costs 10 of a namespace's credits. */
function subscriptionCounter(
  admin: ServiceBusAdministrationClient,
  topic: string,
): (name: string) => Promise<number> {
  let next: Promise<Map<string, number>> | undefined;
  async function list(): Promise<Map<string, number>> {
    next = undefined;
    const counts = new Map<string, number>();
    for await (const listed of admin.listSubscriptionsRuntimeProperties(topic)) {
      counts.set(listed.subscriptionName.toLowerCase(), listed.activeMessageCount);
    }
    return counts;
  }
  return async (name) => {
    const count = (await (next ??= Promise.resolve().then(list))).get(name.toLowerCase());
    if (count === undefined) throw new Error(`The topic ${topic} has no subscription ${name}`);
    return count;
  };
}

async function backlog(count: number, receiver: ServiceBusReceiver): Promise<Backlog> {
  return { count, oldestAgeMs: count > 0 ? await oldestAgeMs(receiver) : 0 };
}

async function oldestAgeMs(receiver: ServiceBusReceiver): Promise<number> {
  // Left to itself, a receiver carries on from its last peek.
  let fromSequenceNumber = Long.ZERO;
  for (const size of peekSizes) {
    const messages = await receiver.peekMessages(size, { fromSequenceNumber });
    const oldest = messages.find(({ state }) => state === 'active')?.enqueuedTimeUtc;
    if (oldest) return Math.max(0, Date.now() - oldest.getTime());
    const last = messages.at(-1)?.sequenceNumber;
    if (!last) break;
    fromSequenceNumber = last.add(1);
  }
  return 0;
}
