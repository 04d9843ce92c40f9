export const containers = ['events', 'snapshots', 'views', 'personal'] as const;
export type Container = (typeof containers)[number];

/** Where the outbox trigger keeps its place in the feed of `events`. */
export const outboxLeases = { container: 'leases', prefix: 'outbox' } as const;

/** Cosmos DB's limits. Every adapter enforces them, so that a breach shows on a laptop first. */
export const storeLimits = {
  writesPerBatch: 100,
  bytesPerBatch: 2_000_000,
  /** Keys and partitions keep to characters that are safe in a URL and sort alike everywhere. */
  name: /^[A-Za-z0-9_.:~-]{1,255}$/,
} as const;

export interface Item {
  readonly key: string;
  /** One JSON string: the Functions host rewrites date-like strings that it can see. */
  readonly body: string;
}

export interface StoredItem extends Item {
  readonly etag: string;
}

/** An item as the feed gives it. This is also the document that the Cosmos trigger delivers. */
export interface FeedItem {
  readonly id: string;
  readonly partition: string;
  readonly body: string;
}

export type Write =
  | (Item & { readonly op: 'create' | 'upsert' })
  | (StoredItem & { readonly op: 'replace' })
  | { readonly op: 'delete'; readonly key: string };

/** Not `ok`: a created key was taken, a replaced one had changed, or a deleted one was missing. */
export type WriteResult =
  { readonly ok: true; readonly etags: readonly string[] } | { readonly ok: false };

export interface KeyRange {
  /** Included. */
  readonly from: string;
  /** Not included. */
  readonly to: string;
  /** Fewer items come back only when the range holds no more. */
  readonly limit: number;
  readonly descending?: boolean;
}

export interface FeedPage {
  /** In order of writing within a partition, except among the items of one batch. */
  readonly items: readonly FeedItem[];
  readonly cursor: string;
  /** An estimate of the items that follow. */
  readonly remaining: number;
  /** How many parts of the feed take turns to give a page. Absent: 1. */
  readonly parts?: number;
}

export interface Lag {
  readonly pending: number;
  readonly oldestAgeMs: number;
}

/** A request that breaks `storeLimits`. Nothing was written, and repeating it cannot help. */
export class StoreLimitError extends Error {}

/**
 * What Cosmos DB does well, and no more. Reads are strongly consistent.
 * A write that rejects, other than with a StoreLimitError, may still have been stored.
 */
export interface Store {
  read(container: Container, partition: string, key: string): Promise<StoredItem | undefined>;
  /** All or nothing. `etags` line up with `writes`. */
  write(container: Container, partition: string, writes: readonly Write[]): Promise<WriteResult>;
  range(container: Container, partition: string, range: KeyRange): Promise<Item[]>;
  /**
   * What was written after `cursor`, or from the beginning; an empty page is the end. Only `events`
   * and `personal` have a feed. `limit` is soft: a batch may be kept whole.
   */
  feed(
    container: 'events' | 'personal',
    cursor: string | undefined,
    limit: number,
  ): Promise<FeedPage>;
  /** How far the outbox trigger is behind the feed of `events`. */
  lag(): Promise<Lag>;
}
