import { CosmosClient } from '@azure/cosmos';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { connectAzure } from '../../src/adapters/azure.ts';
import { StoreLimitError, type Write } from '../../src/kernel/ports/store.ts';
import { contractTopology } from '../contracts/bus.ts';
import { storeContract } from '../contracts/store.ts';
import { create, etagOf, numberedKeys, remove, replace, upsert } from '../contracts/writes.ts';
import { startAzure, type AzureStandIns } from '../stand-ins/azure.ts';

storeContract('Cosmos DB', async () => {
  const { store, cosmos, close } = await startAzure(contractTopology);
  return { store, checkpoint: cosmos.checkpoint, close };
});

describe('the Cosmos DB adapter', () => {
  let azure: AzureStandIns;
  beforeEach(async () => {
    azure = await startAzure(contractTopology);
  });
  afterEach(() => azure.close());

  const write = (...writes: Write[]) => azure.store.write('events', 'p', writes);
  const read = (key: string) => azure.store.read('events', 'p', key);
  const range = (limit: number) => azure.store.range('events', 'p', { from: 'k', to: 'l', limit });
  const fill = (keys: string[]) => write(...keys.map((key) => create(key)));
  /** The kinds of request made since the last call. */
  const requests = () => azure.cosmos.requests.splice(0).map(({ kind }) => kind);

  describe('cost', () => {
    it('makes one request for each call, refused or not', async () => {
      const etag = etagOf(await write(create('a')));
      await write(create('a'));
      await write(replace('a', '1', etag));
      await write(upsert('a', '2'));
      await read('a');
      await write(remove('a'));
      await write(create('b'), create('c'));
      await write(create('b'), create('c'));
      expect(requests().join(' ')).toBe('create create replace upsert read delete batch batch');
      expect(azure.cosmos.overheadRequests).toHaveLength(1);
    });

    it.each([1, 100, 149, 150, 151, Infinity])(
      'reads a range of %d in one query',
      async (limit) => {
        await fill(numberedKeys(150).slice(0, 100));
        await fill(numberedKeys(150).slice(100));
        requests();
        expect(await range(limit)).toHaveLength(Math.min(limit, 150));
        expect(requests()).toEqual(['query']);
      },
    );

    it('follows small pages as far as the limit, or to an empty last page', async () => {
      await fill(numberedKeys(9));
      azure.cosmos.limitQueryPages(3);
      requests();
      expect((await range(6)).map(({ key }) => key)).toEqual(numberedKeys(6));
      expect(requests()).toHaveLength(2);
      expect((await range(20)).map(({ key }) => key)).toEqual(numberedKeys(9));
      expect(requests()).toHaveLength(4);
    });

    it('walks the feed without reading the container again for each page', async () => {
      for (const key of numberedKeys(3)) await fill([key]);
      const first = await azure.store.feed('events', undefined, 1);
      azure.cosmos.overheadRequests.splice(0);
      const second = await azure.store.feed('events', first.cursor, 1);
      expect(second.items).toMatchObject([{ id: 'k0001' }]);
      expect(azure.cosmos.overheadRequests).toEqual([]);
    });

    it('measures a long lag from one page of each physical partition', async () => {
      azure.cosmos.checkpoint((await azure.store.feed('events', undefined, 1)).cursor);
      await fill(numberedKeys(100));
      for (const key of ['a', 'b', 'c']) await fill([key]);
      requests();
      expect((await azure.store.lag()).pending).toBe(103);
      expect(requests()).toEqual(['query', 'feed', 'feed']);
    });
  });

  it('says how many physical partitions take turns in the feed', async () => {
    await fill(['a']);
    expect((await azure.store.feed('events', undefined, 1)).parts).toBe(2);
  });

  it('reads on past an empty page of the feed', async () => {
    await fill(['a']);
    await write(remove('a'));
    await azure.store.write('events', 'q', [create('b')]);
    await azure.store.write('events', 'r', [create('c')]);
    await azure.store.write('events', 'r', [remove('c')]);
    expect((await azure.store.feed('events', undefined, 1)).items).toMatchObject([{ id: 'b' }]);
  });

  it('ignores the leases of a container that was since recreated', async () => {
    await fill(['a']);
    const connectionPolicy = { enableEndpointDiscovery: false };
    const client = new CosmosClient({ connectionString: azure.settings.COSMOS, connectionPolicy });
    await client
      .database('waybill')
      .container('leases')
      .items.create({
        id: 'outbox127.0.0.1_d2F5Yg==_b2xkLW9uZSE=..0',
        FeedRange: { Range: { min: '', max: 'FF' } },
        ContinuationToken: '"1"',
      });
    expect((await azure.store.lag()).pending).toBe(1);
  });

  describe.each([
    ['a single write', ['a']],
    ['a batch', ['a', 'b']],
  ])('when %s fails', (_, keys) => {
    it.each([429, 449, { inBatch: 429 }, { inBatch: 449 }])(
      'repeats it after %j',
      async (fault) => {
        azure.cosmos.failNext(fault, 2);
        const etag = etagOf(await fill(keys));
        expect(requests()).toHaveLength(3);
        expect(await read('a')).toMatchObject({ etag });
      },
    );

    it.each([408, 500, 503, { inBatch: 500 }])('does not repeat it after %j', async (fault) => {
      azure.cosmos.failNext(fault);
      await expect(fill(keys)).rejects.toThrow();
      expect(requests()).toHaveLength(1);
    });

    it('rejects when the reply is lost, and does not report its own write as a conflict', async () => {
      azure.cosmos.failNext('lost-reply');
      await expect(fill(keys)).rejects.toThrow();
      expect(requests()).toHaveLength(1);
      expect(await read('a')).toBeDefined();
    });

    it.each([413, { inBatch: 413 }])('reports %j as a broken limit', async (fault) => {
      azure.cosmos.failNext(fault);
      await expect(fill(keys)).rejects.toThrow(StoreLimitError);
    });
  });

  it.each([
    [429, 10],
    [{ inBatch: 429 }, 7],
  ])('gives up on endless %j after %d attempts', async (fault, attempts) => {
    azure.cosmos.failWhen(() => fault);
    await expect(fill(['a', 'b'])).rejects.toThrow('429');
    expect(requests()).toHaveLength(attempts);
  });

  it('rejects through an outage, and then resumes the feed from the same cursor', async () => {
    const { cursor } = await azure.store.feed('events', undefined, 9);
    await fill(['a']);
    azure.cosmos.outage(true);
    const calls = [read('a'), range(1), azure.store.feed('events', cursor, 9), azure.store.lag()];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow('503')));
    azure.cosmos.outage(false);
    expect((await azure.store.feed('events', cursor, 9)).items).toMatchObject([{ id: 'a' }]);
  });

  it('does not take a missing database for a missing item', async () => {
    const settings = { ...azure.settings, COSMOS_DATABASE: 'other' };
    const { store, close } = await connectAzure(settings, contractTopology);
    await expect(store.read('events', 'p', 'a')).rejects.toThrow('dbs/other');
    await expect(store.write('events', 'p', [remove('a')])).rejects.toThrow('404');
    await close();
  });
});
