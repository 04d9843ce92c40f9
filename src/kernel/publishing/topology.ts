import type { Subscription, Topology } from '../ports/bus.ts';
import type { Catalog, Consumer } from '../slices/catalog.ts';

export const eventTopic = 'events';
export const commandQueue = 'commands';
export const deadLetterQueue = 'dead-letters';
export const maxDeliveries = 5;

/** The `audience` of an event's first publication. A repeat for one consumer carries its name. */
export const everyone = '*';

/** The property that marks the first event of a stream. */
export const opening = { opens: 'true' };

const duplicateWindowSeconds = 600;
const delivery = { maxDeliveries, timeToLiveSeconds: 24 * 3600, deadLettersTo: deadLetterQueue };

/** Every entity on the bus, from the slices' declarations. */
export function topologyOf(catalog: Catalog): Topology {
  return {
    topic: { name: eventTopic, duplicateWindowSeconds },
    subscriptions: [...catalog.consumers.values()].map(subscriptionOf),
    queues: [
      // No sessions: commands for a hot stream must arrive together to be written together.
      { name: commandQueue, sessions: false, duplicateWindowSeconds, ...delivery },
      // The end of the line: nothing here may expire, be merged or be given up on.
      { name: deadLetterQueue, sessions: false, maxDeliveries: 2 ** 31 - 1 },
    ],
  };
}

/** A session is a stream, whose events then come one at a time. */
export function hasSessions(consumer: Consumer): boolean {
  return consumer.kind === 'projection' || !consumer.inAnyOrder;
}

function subscriptionOf(consumer: Consumer): Subscription {
  const { name } = consumer;
  const rules = { ...rulesOf(consumer), addressed: { audience: name } };
  return { name, sessions: hasSessions(consumer), ...delivery, rules };
}

/** A projection that is not sent every version reads the ones between from the store. */
function rulesOf({ source, types }: Consumer): Subscription['rules'] {
  const ofSource = { audience: everyone, category: source.category };
  if (types === 'opening') return { opening: { ...ofSource, ...opening } };
  if (Object.keys(source.events).every((type) => types.has(type))) {
    return { [source.category]: ofSource };
  }
  const names = [...types].flatMap((type) => source.namesOf(type));
  return Object.fromEntries(names.map((eventType) => [eventType, { ...ofSource, eventType }]));
}
