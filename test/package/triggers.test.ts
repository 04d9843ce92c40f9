import { json } from 'node:stream/consumers';
import { ServiceBusClient } from '@azure/service-bus';
import { describe, expect, it } from 'vitest';
import { publicKeys } from '../../emulators/outside-services.ts';
import { sagaName } from '../../src/functions/booking-saga.ts';
import { topology } from '../../src/functions/index.ts';
import {
  eventType,
  orchestratorInput,
  workOf,
  type ActivityAction,
  type Episode,
  type OrchestratorState,
} from '../../src/local/host/durable/protocol.ts';
import { localIssuer } from '../../src/local/local-issuer.ts';
import { secretsIn } from '../../src/local/secrets.ts';
import { startAzure, type AzureStandIns } from '../stand-ins/azure.ts';
import { accepted, Client, expectProblem } from '../support/client.ts';
import { startJsonServer } from '../support/json-server.ts';
import { setUpOnce } from '../support/shared-set-up.ts';
import * as shop from '../support/shop.ts';
import { callersOf, storedItems, temporaryFolder, type Callers } from '../support/system.ts';
import { hostOf } from './host.ts';
import { loadingSettings, publishTo } from './published-app.ts';

let azure: AzureStandIns;
let messaging: ServiceBusClient;
let host: ReturnType<typeof hostOf>;
let callers: Callers;
let staffToken: string;
const durableCalls: { path: string | undefined; body: unknown }[] = [];

setUpOnce(async (defer) => {
  const folder = temporaryFolder(defer);
  const secrets = secretsIn(folder);
  const { issuer, audience, sign } = localIssuer(secrets);
  staffToken = await sign('operator-1', ['operator']);
  const keys = await startJsonServer(() => [200, publicKeys(secrets)]);
  const durable = await startJsonServer(async (request) => {
    durableCalls.push({ path: request.url, body: await json(request) });
    return [202, { id: 'any' }];
  });
  azure = await startAzure(topology);
  messaging = new ServiceBusClient(azure.settings.SERVICE_BUS);
  for (const close of [keys.close, durable.close, azure.close, () => messaging.close()]) {
    defer(close);
  }

  const { load } = await publishTo(folder);
  const app = await load({
    ...loadingSettings,
    ...azure.settings,
    AUTH_ISSUER: issuer,
    AUTH_AUDIENCE: audience,
    AUTH_JWKS_URL: keys.url,
    // Every booking here pays from a wallet, and none is shed while a test holds its messages.
    GATEWAY_URL: keys.url,
    SAGA_TIMEOUT_MS: '3600000',
  });
  defer(app.stop);
  host = hostOf(app, durable.url);
  callers = callersOf(host.http, folder);
});

/** Duplicate detection drops what was published before. */
async function publishFeed(): Promise<void> {
  const items = await storedItems(azure.store);
  await host.cosmos(
    'outbox',
    items.map((item, index) => ({ ...item, _lsn: index, _ts: 1_800_000_000 })),
  );
}

/** What waits in a subscription or a queue for one stream. */
async function waitingIn(inbox: string, aggregateId: string) {
  const receiver = topology.queues.some(({ name }) => name === inbox)
    ? messaging.createReceiver(inbox)
    : messaging.createReceiver(topology.topic.name, inbox);
  const messages = await receiver.peekMessages(100);
  await receiver.close();
  return messages.filter(({ body }) => String(body.aggregateId).startsWith(aggregateId));
}

async function deliverAll(inbox: string, aggregateId: string): Promise<void> {
  for (const message of await waitingIn(inbox, aggregateId)) await host.serviceBus(inbox, message);
}

async function openAccount(id: string): Promise<void> {
  await accepted(callers.customer.post('/accounts', { id, currency: 'EUR' }));
  await accepted(callers.staff.post(`/accounts/${id}/deposits`, { amount: 50_000 }));
}

async function watch(path: string) {
  const headers = { authorization: `Bearer ${staffToken}`, accept: 'text/event-stream' };
  const { body } = await host.http(path, { headers });
  return (body ?? new ReadableStream()).pipeThrough(new TextDecoderStream()).getReader();
}

async function parkedAs(messageId: string) {
  await publishFeed();
  await deliverAll('parked-messages', '');
  const parked = await callers.staff.list('/ops/dead-letters');
  return parked.filter((letter) => letter['messageId'] === messageId);
}

describe('the published app', () => {
  it("answers HTTP, and checks tokens against the issuer's keys", async () => {
    const opened = await callers.customer.post('/accounts', { id: 'http', currency: 'EUR' });
    expect(opened.status).toBe(201);
    expect(opened.headers.get('location')).toBe('/api/v1/accounts/http');
    const forger = callersOf(host.http, temporaryFolder()).customer;
    expectProblem(await forger.get('/accounts/http'), 401);
    expectProblem(await new Client(host.http).get('/accounts/http'), 401);
  });

  it('streams each change of a query to all its readers as it happens', async () => {
    await openAccount('watched');
    const readers = await Promise.all(shop.times(2, () => watch('/api/v1/accounts/watched')));
    const next = () => Promise.all(readers.map(async (reader) => (await reader.read()).value));
    const bothShow = (balance: number) =>
      shop.times(2, () => expect.stringContaining(`"balance":${balance}`));
    expect(await next()).toEqual(bothShow(50_000));
    await accepted(callers.staff.post('/accounts/watched/deposits', { amount: 1 }));
    expect(await next()).toEqual(bothShow(50_001));
    await Promise.all(readers.map((reader) => reader.cancel()));
  });

  it('reads a body of unknown length as it arrives, and refuses an excess before its end', async () => {
    const post = (body: ReadableStream) => callers.customer.send('POST /accounts', body);
    expect((await post(new Blob(['{"currency":', '"EUR"}']).stream())).status).toBe(201);
    const unfinished = new ReadableStream({ start: (body) => body.enqueue(Buffer.alloc(70_000)) });
    expectProblem(await post(unfinished), 413);
  });

  it.each([
    ['/api/docs/swagger-ui-bundle.js', 'SwaggerUIBundle'],
    ['/api/docs/swagger-ui.css', '.swagger-ui'],
    ['/api/v1/openapi.json', '"openapi"'],
  ])('serves %s', async (path, content) => {
    const response = await host.http(path, {});
    expect([response.status, (await response.text()).includes(content)]).toEqual([200, true]);
  });

  it('publishes a batch from the Cosmos trigger, and throws if the bus refuses it', async () => {
    await openAccount('feed');
    azure.serviceBus.failWhen(() => 'busy');
    await expect(publishFeed()).rejects.toThrow();
    azure.serviceBus.failWhen(() => undefined);
    expect(await waitingIn('statements', 'feed')).toEqual([]);

    await publishFeed();
    expect(await waitingIn('statements', 'feed')).toMatchObject([
      { sessionId: expect.stringContaining('feed'), body: { eventType: 'AccountOpened' } },
      { body: { eventType: 'MoneyDeposited' } },
    ]);
  });

  it('projects events from a subscription, with their dates as they were stored', async () => {
    await openAccount('123');
    await publishFeed();
    await deliverAll('statements', '123');
    const events = await callers.staff.list('/ops/streams/account/123');
    expect(await callers.customer.list('/accounts/123/statement')).toMatchObject([
      { kind: 'deposit', balance: 50_000, at: events[1]?.['occurredAt'] },
    ]);
  });

  it('parks a malformed command from the queue under its numeric id', async () => {
    await host.serviceBus('commands', { messageId: '456', body: { commandType: 7 } });
    expect(await parkedAs('456')).toMatchObject([
      { consumer: 'commands', classification: 'malformed' },
    ]);
  });

  it("parks a dead letter with the broker's reason, whose keys arrive lower-cased", async () => {
    const applicationProperties = {
      DeadLetterReason: 'TTLExpiredException',
      DeadLetterErrorDescription: 'Too old',
    };
    await host.serviceBus(
      'dead-letters',
      { messageId: '789', body: {}, applicationProperties },
      { DeadLetterSource: { string: 'events/Subscriptions/statements' } },
    );
    expect(await parkedAs('789')).toMatchObject([
      { consumer: 'statements', classification: 'expired', error: 'TTLExpiredException: Too old' },
    ]);
  });

  it.each(['report-lag', 'sweep-bookings', 'sweep-orphans'])('runs the %s timer', async (name) => {
    azure.cosmos.requests.splice(0);
    await host.timer(name);
    expect(azure.cosmos.requests).not.toEqual([]);
  });

  it('starts the saga, replays it, runs its activity and takes its commands', async () => {
    const id = '2024';
    await openAccount('saga');
    await shop.listOffer(callers);
    await shop.request(callers.customer, { id, ...shop.byWallet('saga') });
    await publishFeed();
    await deliverAll('start-saga', id);
    const [started] = durableCalls.splice(0);
    expect(started?.path).toBe(`/orchestrators/${sagaName}/${id}`);

    const episodes: Episode[] = [[Date.now(), { EventType: eventType.executionStarted }]];
    const replay = () =>
      host.orchestration<OrchestratorState>(
        sagaName,
        orchestratorInput(id, started?.body, episodes),
      );
    const [reserve] = workOf(await replay()) as [ActivityAction];
    const Result = JSON.stringify(await host.activity(reserve.functionName, reserve.input));
    episodes.push([Date.now(), { EventType: eventType.taskCompleted, TaskScheduledId: 0, Result }]);

    await deliverAll('commands', 'room');
    expect(await shop.available(callers)).toEqual([4, 4, 4]);
    await publishFeed();
    await deliverAll('relay-allocations', 'room');
    for (const { path = '', body } of durableCalls) {
      const Name = path.replace(`/instances/${id}/raiseEvent/`, '');
      const raised = { EventType: eventType.eventRaised, Name, Input: JSON.stringify(body) };
      episodes.push([Date.now(), raised]);
    }
    expect(workOf(await replay()).at(-1)).toMatchObject({
      functionName: `${sagaName}-pay`,
      input: { bookingId: id },
    });
  });
});
