import type { FeedItem, Store } from '../ports/store.ts';
import { partsOfStream } from '../slices/ids.ts';
import { asStored, commitsAfter, type Commit } from '../writing/commits.ts';
import { claimKey, dropIfOrphaned } from './claims.ts';
import type { PersonalRecord } from './records.ts';

/** Far longer than a command can take between writing its records and its commit. */
const graceMs = 60 * 60_000;
const recordsPerPage = 200;
const commitsPerRead = 20;
const sweepCursor = { partition: 'kernel:orphan-sweep', key: 'cursor' };

/** Deletes the records, look-ups and claims whose commit never followed, and gives their number. */
export async function sweepOrphans(store: Store, now: number): Promise<number> {
  const { partition, key } = sweepCursor;
  const saved = await store.read('views', partition, key);
  let cursor = saved && (JSON.parse(saved.body) as string);
  let deleted = 0;
  for (;;) {
    const page = await store.feed('personal', cursor, recordsPerPage);
    const old = page.items.filter((item) => recordIn(item).writtenAt < now - graceMs);
    for (const item of old) if (await deleteIfOrphaned(store, item)) deleted++;
    // A page with a young record is read again next time.
    if (page.items.length === 0 || old.length < page.items.length) return deleted;
    cursor = page.cursor;
    await store.write('views', partition, [{ op: 'upsert', key, body: JSON.stringify(cursor) }]);
  }
}

function recordIn({ body }: FeedItem): PersonalRecord {
  return JSON.parse(body) as PersonalRecord;
}

async function deleteIfOrphaned(store: Store, item: FeedItem): Promise<boolean> {
  if (item.id === claimKey) return dropIfOrphaned(store, item.partition, item.body);
  if (await isReferredTo(store, item)) return false;
  await store.write('personal', item.partition, [{ op: 'delete', key: item.id }]);
  return true;
}

async function isReferredTo(store: Store, item: FeedItem): Promise<boolean> {
  const { stream, version } = recordIn(item);
  // The key of a look-up ends in that of its record.
  const recordKey = item.id.slice(item.id.indexOf('.') + 1);
  const { category, id } = partsOfStream(stream);
  for (let after: number | undefined = version; after !== undefined;) {
    const commits = await commitsAfter(store, asStored(category), id, after, commitsPerRead);
    const events: Commit = commits.flat();
    if (events.some(({ data }) => JSON.stringify(data).includes(recordKey))) return true;
    after = events.at(-1)?.version;
  }
  return false;
}
