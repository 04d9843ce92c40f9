import type { Store } from '../ports/store.ts';
import { partsOfStream, sortable } from '../slices/ids.ts';
import { cursorAfter, type Page, type Paging } from '../slices/paging.ts';
import { normalised } from '../slices/personal.ts';
import { allKeys } from '../support/delete-items.ts';
import { keyedDigest } from '../support/digest.ts';

/** Where an item is that leads from a personal value to a stream. It goes when its record does. */
export interface LookUp {
  readonly partition: string;
  readonly key: string;
}

function partitionFor(hashKey: string, category: string, value: string): string {
  return `look-up:${keyedDigest(hashKey, category, normalised(value))}`;
}

export function lookUpFor(
  hashKey: string,
  stream: string,
  value: string,
  recordKey: string,
): LookUp {
  const partition = partitionFor(hashKey, partsOfStream(stream).category, value);
  return { partition, key: `${sortable(Date.now())}.${recordKey}` };
}

export async function findStreams(
  store: Store,
  hashKey: string,
  category: string,
  value: string,
  { limit, cursor: to = allKeys.to }: Paging,
): Promise<Page<string>> {
  const range = { ...allKeys, to, limit: limit + 1, descending: true };
  const found = await store.range('personal', partitionFor(hashKey, category, value), range);
  const streamOf = (body: string): string => (JSON.parse(body) as { stream: string }).stream;
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    items: found.slice(0, limit).map(({ body }) => partsOfStream(streamOf(body)).id),
    next: last ? cursorAfter(last.key) : null,
  };
}
