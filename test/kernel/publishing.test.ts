import { describe, expect, it } from 'vitest';
import { catalogOf, context, processor } from '../../src/kernel/index.ts';
import { eventTopic } from '../../src/kernel/publishing/topology.ts';
import { keyed, startInstances, startWithTally, times, wholeFeed } from './instances.ts';
import { add, claim, note, open, tallies, tally } from './tally.ts';
import { lostReply, outage } from './watched-ports.ts';

describe('the outbox', () => {
  it('sends an event under its own id, in the session of its stream', async () => {
    const { one, events } = await startWithTally(5);
    const [, added] = await events('t');
    const [, message] = await one.publish();
    expect(message).toMatchObject({
      destination: eventTopic,
      messageId: added?.id,
      sessionId: 'tally:t',
      correlationId: 'flow-1',
      properties: { eventType: 'Added', category: 'tally' },
    });
    expect(JSON.parse(message?.body ?? '')).toMatchObject({
      eventId: added?.id,
      eventType: 'Added',
      aggregateId: 't',
      version: 2,
      occurredAt: added?.occurredAt,
      correlationId: 'flow-1',
      payload: { amount: 5 },
      metadata: { causationId: 'cause-1', actor: 'person:customer-1' },
    });
  });

  it('sends one batch, sorted by version, however the feed orders it', async () => {
    const { one, store } = await startWithTally(1, 2);
    await one.run(open, 'u', {});
    await Promise.all(times(18, (index) => one.run(add, index % 2 ? 't' : 'u', { amounts: [1] })));
    one.takeCalls();
    await one.kernel.publish((await wholeFeed(store, 'events')).reverse());

    const versionsIn = (session: string) =>
      one.sent.flatMap(({ sessionId, body }) =>
        sessionId === session ? JSON.parse(body).version : [],
      );
    expect(versionsIn('tally:t')).toEqual(times(12, (index) => index + 1));
    expect(versionsIn('tally:u')).toEqual(times(10, (index) => index + 1));
    expect(one.takeCalls()).toEqual(['send']);
  });

  it('sends neither receipts nor filed copies', async () => {
    const { one } = await startWithTally();
    await one.run(claim, 't', { name: 'a' }, keyed('key-1'));
    const types = (await one.publish()).map(({ properties }) => properties.eventType);
    expect(types).toEqual(['Opened', 'Claimed']);
  });

  it.each([
    ['down', outage],
    ['silent', lostReply],
  ])('fails while the bus is %s, and then delivers each event once', async (_, fault) => {
    const { one, bus } = await startWithTally(1, 2);
    one.onNext('send', fault);
    await expect(one.publish()).rejects.toThrow('The bus failed');
    await one.publish();
    expect((await bus.backlog('ledger')).count).toBe(3);
  });

  it('reaches each consumer with the types that it handles', async () => {
    const onNotes = processor('on-notes', { source: tally, on: { Noted: () => {} } });
    const catalog = catalogOf([tallies, context('Notes', [{ onNotes }])]);
    const { one } = startInstances({ catalog });
    await one.run(open, 't', {});
    await one.run(note, 't', { text: 'a' });
    await one.publish();
    expect(await one.kernel.reader.system.backlogs()).toMatchObject([
      { name: 'ledger', count: 1 },
      { name: 'on-notes', count: 1 },
      { name: 'commands', count: 0 },
      { name: 'dead-letters', count: 0 },
    ]);
  });
});

describe('publishing again', () => {
  it('sends the events of a period, past duplicate detection, once for each run', async () => {
    const { one, bus } = await startWithTally();
    for (const now of [999, 1000, 1999, 2000]) await one.run(add, 't', { amounts: [now] }, { now });
    await one.publish();
    one.sent.length = 0;
    const run = { runId: 'run-1', from: 1000, to: 2000, eventsPerSecond: 1000, cursor: undefined };

    expect(await one.kernel.reader.system.republish(run)).toEqual({ published: 2 });
    expect(one.sent.map(({ body }) => JSON.parse(body).payload.amount)).toEqual([1000, 1999]);
    await one.kernel.reader.system.republish(run);
    expect((await bus.backlog('ledger')).count).toBe(5 + 2);

    one.takeCalls();
    await one.kernel.reader.system.republish({ ...run, from: 0, to: Infinity, eventsPerSecond: 4 });
    expect(one.takeCalls().filter((call) => call === 'send')).toHaveLength(2);
  });
});
