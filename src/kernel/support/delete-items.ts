import { storeLimits, type Container, type Store } from '../ports/store.ts';

/** Below and above every key. */
export const allKeys = { from: '-', to: '~' } as const;

/** Deletes in the order of the keys, but for a few that are kept. It can be run again after a crash. */
export async function deleteItems(
  store: Store,
  container: Container,
  partition: string,
  kept: readonly string[] = [],
): Promise<void> {
  const range = { ...allKeys, limit: storeLimits.writesPerBatch };
  for (;;) {
    const items = await store.range(container, partition, range);
    const writes = items.flatMap(({ key }) =>
      kept.includes(key) ? [] : ({ op: 'delete', key } as const),
    );
    if (writes.length === 0) return;
    await store.write(container, partition, writes);
  }
}
