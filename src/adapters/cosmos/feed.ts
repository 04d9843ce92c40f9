import {
  ChangeFeedStartFrom,
  type ChangeFeedIteratorOptions,
  type ChangeFeedIteratorResponse,
  type ChangeFeedPullModelIterator,
  type Container,
} from '@azure/cosmos';
import { LRUCache } from 'lru-cache';
import type { FeedItem, FeedPage } from '../../kernel/ports/store.ts';

/** `_ts` is the time of the write, in whole seconds. */
type Change = FeedItem & { readonly _ts: number };
type Changes = ChangeFeedPullModelIterator<Change>;
type ReadFeed = (
  container: Container,
  cursor: string | undefined,
  limit: number,
) => Promise<FeedPage>;

const notModified = 304;

export function feedReader(): ReadFeed {
  // A new iterator first reads the container's definition, so a walk keeps the one that it has.
  const paused = new LRUCache<string, Changes>({ max: 16 });
  return async (container, cursor, limit) => {
    const place = (at = ''): string => `${container.id} ${limit} ${at}`;
    const changes = paused.get(place(cursor)) ?? openFeed(container, cursor, limit);
    paused.delete(place(cursor));
    const page = await nextChanges(changes);
    const { result, continuationToken } = page;
    paused.set(place(continuationToken), changes);
    return {
      items: result.map(({ id, partition, body }) => ({ id, partition, body })),
      cursor: continuationToken,
      remaining: writesAfter(page),
      // The SDK's token lists the physical partitions, which it reads in turn.
      parts: (JSON.parse(continuationToken) as { Continuation: unknown[] }).Continuation.length,
    };
  };
}

export function openFeed(container: Container, cursor: string | undefined, limit: number): Changes {
  const changeFeedStartFrom =
    cursor === undefined
      ? ChangeFeedStartFrom.Beginning()
      : ChangeFeedStartFrom.Continuation(cursor);
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- the SDK's own factories return other classes
  const options: ChangeFeedIteratorOptions = { maxItemCount: limit, changeFeedStartFrom };
  return container.items.getChangeFeedIterator<Change>(options);
}

/** Only a 304 is the end: a 200 may be empty and still have more behind it. */
export async function nextChanges(changes: Changes): Promise<ChangeFeedIteratorResponse<Change[]>> {
  for (;;) {
    const page = await changes.readNext();
    if (page.statusCode === notModified || page.count > 0) return page;
  }
}

/** In the physical partition that the page came from, where each transaction takes one number. */
export function writesAfter(page: ChangeFeedIteratorResponse<Change[]>): number {
  // The etag, `"<number>"`, is where the page ends. The session token, `<range>:<version>#<number>`,
  // is where the partition does.
  const pageEnd = Number(/\d+/.exec(page.headers['etag'] as string)?.[0]);
  const feedEnd = Number(/#(\d+)/.exec(page.sessionToken)?.[1]);
  return feedEnd > pageEnd ? feedEnd - pageEnd : 0;
}
