import { describe, expect, it } from 'vitest';
import { aggregate } from '../../src/kernel/index.ts';
import { startWithTally, times, type Instance } from './instances.ts';
import { add, tally } from './tally.ts';
import { outage, replying } from './watched-ports.ts';

const addOnes = (instance: Instance, count: number) =>
  Promise.all(times(count, () => instance.run(add, 't', { amounts: [1] }))).then(instance.quiet);

async function read(instance: Instance) {
  const { state, acl } = await instance.kernel.reader.read(tally, 't');
  return { ...state, owner: acl?.owner, calls: instance.takeCalls() };
}

const tailAndSnapshot = ['range events', 'read snapshots'];

describe('a cold read', () => {
  it('takes the tail, and one snapshot past 50 events, at every length', async () => {
    const { one, fresh } = await startWithTally();
    for (let version = 2; version <= 160; version++) {
      await addOnes(one, 1);
      expect(await read(fresh())).toEqual({
        total: version - 1,
        owner: 'customer-1',
        calls: version <= 50 ? ['range events'] : tailAndSnapshot,
      });
    }
  });

  it('takes no more after a burst, which saves a snapshot only now and then', async () => {
    const { one, fresh } = await startWithTally();
    await addOnes(one, 1203);
    expect(one.takeCalls().filter((call) => call === 'write snapshots')).toHaveLength(3);
    expect(await read(fresh())).toMatchObject({ total: 1203, calls: tailAndSnapshot });
  });

  it('counts no event twice when commits hold several', async () => {
    const { one, fresh } = await startWithTally();
    for (let commits = 1; commits <= 70; commits++) {
      await one.run(add, 't', { amounts: [1, 1, 1] });
      expect((await read(fresh())).total).toBe(3 * commits);
    }
  });
});

describe('a snapshot costs only time', () => {
  it.each([
    ['missing', 0],
    ['stale', 60],
  ])('when it is %s, and the next reader has a new one', async (_, eventsBeforeOutage) => {
    const { one, other, fresh } = await startWithTally();
    await addOnes(one, eventsBeforeOutage);
    one.onNext('write snapshots', outage, Infinity);
    await addOnes(one, 1200 - eventsBeforeOutage);
    expect(one.logged).toContainEqual(expect.objectContaining({ level: 'warn' }));

    expect((await read(other)).total).toBe(1200);
    await other.quiet();
    expect(await read(fresh())).toMatchObject({ total: 1200, calls: tailAndSnapshot });
  });

  it('when its container is down', async () => {
    const { one, other } = await startWithTally();
    await addOnes(one, 120);
    other.onNext('read snapshots', outage);
    expect((await read(other)).total).toBe(120);
  });

  it.each(['{"id":', 'null', '[]', '{"id":"t"}'])('when it holds %s', async (body) => {
    const { one, other } = await startWithTally();
    await addOnes(one, 120);
    other.onNext('read snapshots', replying({ key: 'any', body, etag: '1' }));
    expect((await read(other)).total).toBe(120);
  });

  it('when the way of folding has changed', async () => {
    const { one, fresh } = await startWithTally();
    await addOnes(one, 120);
    const doubling = aggregate('tally', {
      events: { Added: tally.events.Added },
      initial: tally.initial,
      evolve: { Added: ({ total }, { amount }) => ({ total: total + 2 * amount }) },
    });
    expect((await fresh().kernel.reader.read(doubling, 't')).state.total).toBe(240);
    expect(await read(fresh())).toMatchObject({ total: 120, calls: tailAndSnapshot });
  });
});
