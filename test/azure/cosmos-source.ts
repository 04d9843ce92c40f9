import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@azure/cosmos';
import { feedReader } from '../../src/adapters/cosmos/feed.ts';
import type { FeedSource } from '../../src/adapters/sqlite/sources.ts';
import { physicalRanges } from '../stand-ins/cosmos/container.ts';

/** What the Cosmos DB trigger does on an instance that holds the lease of one physical range. */
export function cosmosSource(database: Database, rangeIndex: number, pollDelayMs = 20): FeedSource {
  return {
    async follow({ container, lease, maxItems, signal }, handle) {
      const { id: range, minInclusive, maxExclusive } = physicalRanges[rangeIndex] ?? {};
      const [items, leases] = [database.container(container), database.container(lease.container)];
      const rid = (await items.read()).resource?._rid;
      const id = `${lease.prefix}127.0.0.1_database_${rid}..${range}`;
      const readFeed = feedReader();

      const checkpoint = (ContinuationToken: string | null) =>
        leases.items.upsert({
          id,
          FeedRange: { Range: { min: minInclusive, max: maxExclusive } },
          ContinuationToken,
        });

      /** Until something fails, or a batch is to come again. */
      async function followFromLease(): Promise<void> {
        const { resource } = await leases.item(id, id).read<{ ContinuationToken?: string }>();
        if (!resource) await checkpoint(null);
        const continuationToken = resource?.ContinuationToken ?? '';
        const place = { minInclusive, maxExclusive, continuationToken };
        let cursor = JSON.stringify({ rid, Continuation: [place] });
        while (!signal.aborted) {
          const page = await readFeed(items, cursor, maxItems);
          cursor = page.cursor;
          if (page.items.length === 0) await sleep(pollDelayMs);
          else if (await handle(page.items)) await checkpoint(continuationIn(cursor));
          else return;
        }
      }

      while (!signal.aborted) await followFromLease().catch(() => sleep(pollDelayMs));
    },
  };
}

function continuationIn(cursor: string): string | null {
  const { Continuation } = JSON.parse(cursor) as { Continuation: { continuationToken: string }[] };
  return Continuation[0]?.continuationToken ?? null;
}
