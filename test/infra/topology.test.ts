import { describe, expect, it } from 'vitest';
import { deployedTopology } from '../../infra/deployed-topology.ts';
import { textOf } from './files.ts';
import { functions } from './registered.ts';

const { topic, queues, subscriptions, containers, bookingFunctions } = deployedTopology;
const namesOf = (all: readonly { name: string }[]) => all.map(({ name }) => name);
const triggers = (type: string) =>
  functions.map(({ trigger }) => trigger).filter((trigger) => trigger.type === type);

describe('infra/topology.json', () => {
  it('is what `npm run generate` would write', () => {
    expect(JSON.parse(textOf('infra/topology.json'))).toEqual(deployedTopology);
  });

  it('has an inbox for each Service Bus trigger, and agrees with it about sessions', () => {
    const listened = triggers('serviceBusTrigger').map((trigger) => [
      trigger['queueName'] ?? `${trigger['topicName']}/${trigger['subscriptionName']}`,
      trigger['isSessionsEnabled'] ?? false,
    ]);
    const deployed = [
      ...queues.map(({ name, sessions }) => [name, sessions]),
      ...subscriptions.map(({ name, sessions }) => [`${topic.name}/${name}`, sessions]),
    ];
    expect(listened.sort()).toEqual(deployed.sort());
  });

  it("has the Cosmos trigger's container, and its leases partitioned by id", () => {
    const [outbox] = triggers('cosmosDBTrigger');
    expect(namesOf(containers)).toContain(outbox?.['containerName']);
    expect(containers).toContainEqual({
      name: outbox?.['leaseContainerName'],
      partitionKey: '/id',
    });
  });

  it('keeps warm only functions that exist', () => {
    expect(namesOf(functions)).toEqual(expect.arrayContaining(bookingFunctions));
  });
});

describe("a subscription's filter", () => {
  it('passes the events that its consumer handles, and repeats addressed to it', () => {
    expect(subscriptions.find(({ name }) => name === 'undo-cancelled')?.filter).toBe(
      "(audience = '*' AND category = 'booking' AND eventType = 'BookingCancelled') OR (audience = 'undo-cancelled')",
    );
  });

  it('is no longer than Service Bus allows', () => {
    expect(subscriptions.filter(({ filter }) => filter.length > 1024)).toEqual([]);
  });
});

describe('Azure would accept the name of', () => {
  it('each function', () => {
    for (const name of namesOf(functions)) expect(name).toMatch(/^(?!host$)[a-z][\w-]{0,127}$/i);
  });

  it('each subscription', () => {
    for (const name of namesOf(subscriptions)) {
      expect(name).toMatch(/^[a-z\d]([\w.-]{0,48}[a-z\d])?$/i);
    }
  });

  it('each operation in API Management', () => {
    const { routes, publicOperations, otherOperations } = deployedTopology;
    const ids = [...Object.values(routes).flat(), ...publicOperations, ...otherOperations].map(
      ({ id }) => id,
    );
    expect(ids).toEqual([...new Set(ids)]);
    for (const id of ids) expect(id).toMatch(/^[\w-]{1,80}$/);
  });
});
