import { storeLimits, type Store } from '../ports/store.ts';
import type { Catalog } from '../slices/catalog.ts';
import { partsOfStream } from '../slices/ids.ts';
import { allKeys } from '../support/delete-items.ts';
import type { Streams } from '../writing/streams.ts';
import { deleteRecords, partitionOfPerson, type PersonalRecord } from './records.ts';

interface Dependencies {
  readonly store: Store;
  readonly streams: Streams;
  readonly catalog: Catalog;
}

/**
 * Deletes a person's records and look-up hashes. False if a stream still needs some of them, which
 * are kept. It ends on a pass that finds nothing to delete, so a copy made meanwhile goes too.
 */
export async function erase(
  { store, streams, catalog }: Dependencies,
  sub: string,
): Promise<boolean> {
  const partition = partitionOfPerson(sub);

  async function isNeeded({ stream }: PersonalRecord): Promise<boolean> {
    const { category, id } = partsOfStream(stream);
    const of = catalog.aggregates.get(category);
    return !!of?.needsPersonalData?.((await streams.current(of, id)).state);
  }

  async function pass(): Promise<{ found: number; kept: number }> {
    const counts = { found: 0, kept: 0 };
    for (let from: string = allKeys.from; ;) {
      const range = { ...allKeys, from, limit: storeLimits.writesPerBatch };
      const items = await store.range('personal', partition, range);
      const last = items.at(-1);
      if (!last) return counts;
      const unneeded = new Map<string, PersonalRecord>();
      await Promise.all(
        items.map(async ({ key, body }) => {
          const record = JSON.parse(body) as PersonalRecord;
          if (!(await isNeeded(record))) unneeded.set(key, record);
        }),
      );
      await deleteRecords(store, { partition, byKey: unneeded });
      counts.found += items.length;
      counts.kept += items.length - unneeded.size;
      from = last.key + allKeys.from;
    }
  }

  for (;;) {
    const { found, kept } = await pass();
    if (kept > 0 || found === 0) return found === 0;
  }
}
