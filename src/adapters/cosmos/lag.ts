import type { Container } from '@azure/cosmos';
import { outboxLeases, type Lag } from '../../kernel/ports/store.ts';
import { nextChanges, openFeed, writesAfter } from './feed.ts';

/** The trigger's place in one physical partition, as the .NET change feed processor stores it. */
interface Lease {
  readonly id: string;
  readonly FeedRange?: { readonly Range: { readonly min: string; readonly max: string } };
  /** Null until the first checkpoint. */
  readonly ContinuationToken?: string | null;
}

interface Place {
  readonly minInclusive: string;
  readonly maxExclusive: string;
  readonly continuationToken?: string;
}

/** Events are counted up to this many in each physical partition, and estimated beyond. */
const countedPerLease = 100;

export async function outboxLag(events: Container, leases: Container): Promise<Lag> {
  const rid = (await events.read()).resource?._rid ?? '';
  const leased = await leasedPlaces(leases, rid);
  const places = leased.length > 0 ? leased : await events.getFeedRanges();
  const lags = await Promise.all(places.map((place) => lagBehind(events, rid, place)));
  return {
    pending: lags.reduce((sum, lag) => sum + lag.pending, 0),
    oldestAgeMs: Math.max(0, ...lags.map((lag) => lag.oldestAgeMs)),
  };
}

/**
 * A lease's id is `<prefix><host>_<database rid>_<container rid>..<range>`. The prefix alone would
 * also match the processor's marker documents, and leases left by a container since recreated.
 */
async function leasedPlaces(leases: Container, rid: string): Promise<Place[]> {
  const { resources } = await leases.items
    .query<Lease>({
      query: 'SELECT * FROM c WHERE STARTSWITH(c.id, @prefix)',
      parameters: [{ name: '@prefix', value: outboxLeases.prefix }],
    })
    .fetchAll();
  return resources.flatMap(({ id, FeedRange, ContinuationToken }) => {
    if (!FeedRange || !id.includes(`_${rid}..`)) return [];
    const { min, max } = FeedRange.Range;
    return { minInclusive: min, maxExclusive: max, continuationToken: ContinuationToken ?? '' };
  });
}

async function lagBehind(events: Container, rid: string, place: Place): Promise<Lag> {
  // The SDK starts from a given place only through a continuation token in its own format.
  const cursor = JSON.stringify({ rid, Continuation: [place] });
  const page = await nextChanges(openFeed(events, cursor, countedPerLease));
  const [oldest] = page.result;
  if (!oldest) return { pending: 0, oldestAgeMs: 0 };
  return { pending: page.count + writesAfter(page), oldestAgeMs: Date.now() - oldest._ts * 1000 };
}
