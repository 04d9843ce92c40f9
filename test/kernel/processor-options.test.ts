import { describe, expect, it, vi } from 'vitest';
import { catalogOf, context, processor } from '../../src/kernel/index.ts';
import { keyed, skipAhead, startInstances, times } from './instances.ts';
import { add, ledger, note, open, take, tallies, tally } from './tally.ts';
import { outage } from './watched-ports.ts';

const startWith = (...declared: object[]) =>
  startInstances({ catalog: catalogOf([tallies, context('Test', [declared])]) });

describe('a handler with a delay', () => {
  const later = processor('later', {
    source: tally,
    on: {
      Opened: {
        due: ({ occurredAt }) => Date.parse(occurredAt) + 60_000,
        run: ({ aggregateId }, { send }) => send(add, aggregateId, { amounts: [1] }),
      },
    },
  });

  it('waits on the bus, waits again if it is woken early, and acts once on any instance', async () => {
    const { one, fresh, total } = startWith(later);
    await one.run(open, 't', {}, { now: Date.now() });
    const [scheduled] = await one.settle();
    if (!scheduled) throw new Error('Nothing was scheduled.');

    const early = fresh();
    await early.deliver(scheduled);
    expect([await total('t'), early.sent.map(({ deliverAt }) => deliverAt)]).toEqual([
      0,
      [scheduled.deliverAt],
    ]);
    skipAhead(1000 * 60_000);
    await Promise.all([fresh().deliver(scheduled), fresh().deliver(scheduled)]);
    expect(await total('t')).toBe(1);
  });
});

describe('a handler for refusals', () => {
  const compensating = processor('compensating', {
    source: tally,
    on: {
      Opened: {
        run: ({ aggregateId }, { send }) => send(take, aggregateId, { amount: 5 }),
        refused: ({ aggregateId }, { send }, { command, code }) =>
          send(note, aggregateId, { text: `${command} ${code}` }),
      },
    },
  });

  it('runs once in place of parking, and a redelivery cannot succeed after it', async () => {
    const { one, fresh, events, total } = startWith(compensating);
    await one.run(open, 't', {});
    await one.settle();
    await one.run(add, 't', { amounts: [5] });
    await fresh().settle();

    const notes = (await events('t')).filter(({ type }) => type === 'Noted');
    expect(notes.map(({ data }) => data)).toEqual([{ text: 'tally.take not_enough' }]);
    expect([await total('t'), one.parked]).toEqual([5, []]);
  });

  it('does not run for an outage', async () => {
    const { one, types } = startWith(compensating);
    await one.run(open, 't', {});
    one.onNext('write events', outage, Infinity);
    await expect(one.settle()).rejects.toThrow('refused');
    expect(await types('t')).toEqual(['Opened']);
  });
});

describe('a handler with a view as its input', () => {
  it('sees the event that it handles, and every row once, in pages that outlive a crash', async () => {
    const seen = vi.fn();
    const walking = processor('walking', {
      source: tally,
      on: {
        Noted: (_, { eachRow }) =>
          eachRow(ledger, { partitions: ['all'], prefix: 'line.' }, (row) => seen(row.total)),
      },
    });
    const { one, fresh } = startWith(walking);
    await one.run(open, 't', {});
    for (const amounts of times(9, () => times(50, () => 1))) await one.run(add, 't', { amounts });
    await one.run(note, 't', { text: 'go' });

    // Nothing else is delivered, and each page goes to an instance that has just started.
    for (let message = (await one.publish()).at(-1); message;) {
      const instance = fresh();
      await instance.deliver(message);
      [message] = instance.sent;
    }
    expect(seen.mock.calls.flat()).toEqual(times(450, (index) => index + 1));
  });
});

describe('a projection that runs before the answer', () => {
  it('shows a command at once, with no token and no delivery', async () => {
    const eager = { ...ledger, name: 'eager', beforeAnswer: true as const };
    const { one } = startWith(eager);
    await one.run(open, 't', {});
    await one.run(add, 't', { amounts: [1, 2] });
    const { totals } = one.kernel.reader;
    expect([
      (await totals(eager, ['all'])).get('odd'),
      (await totals(ledger, ['all'])).size,
    ]).toEqual([{ streams: 1, total: 3 }, 0]);
  });
});

describe('a processor that runs before the answer', () => {
  it('can give the answer, and gives a repeat the same', async () => {
    const welcoming = processor('welcoming', {
      source: tally,
      beforeAnswer: true,
      on: {
        async Opened({ aggregateId }, { send, answer }) {
          await send(add, aggregateId, { amounts: [7] });
          answer(await send(take, aggregateId, { amount: 2 }));
        },
      },
    });
    const { one, fresh } = startWith(welcoming);
    const first = { version: 3, answer: { total: 5 } };
    expect(await one.run(open, 't', {}, keyed('k'))).toMatchObject({ ...first, replayed: false });
    await one.run(add, 't', { amounts: [1] });
    expect(await fresh().run(open, 't', {}, keyed('k'))).toMatchObject({
      ...first,
      replayed: true,
    });
  });
});
