import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { digest } from '../support/digest.ts';
import { readersOf } from './access.ts';
import type { Aggregate } from './aggregate.ts';
import {
  accessEvents,
  evolver,
  type Acl,
  type EventSchemas,
  type Evolve,
  type Recorded,
  type RecordedEvent,
} from './events.ts';

export type Counts = Readonly<Record<string, number>>;
type ByKey<Value> = Readonly<Record<string, Value>>;

/** Where a stream's state is being shown. */
export interface Placement {
  readonly id: string;
  /** Of the last event that the view has a case for. */
  readonly version: number;
  readonly partition: string;
}

/** What one stream contributes to a partition of the view. Keys are letters, digits and `_.:-`. */
interface Contribution<State, Row, Event> {
  /** The stream's rows as they are now. A key that is no longer given is deleted. */
  rows?(state: State, placement: Placement): ByKey<Row>;
  /** Rows that an event adds for good, such as the lines of a statement. */
  entries?(state: State, event: Event): ByKey<Row>;
  /** The stream's share of the partition's totals. */
  totals?(state: State, placement: Placement): ByKey<Counts>;
}

interface ProjectionSpec<
  Events extends EventSchemas,
  Handled extends keyof Events,
  State,
  Row,
> extends Contribution<NoInfer<State>, Row, RecordedEvent<Events, NoInfer<Handled>>> {
  readonly source: Aggregate<Events>;
  /** Raise it when the projection changes, and the view is rebuilt. It starts at 1. */
  readonly version?: number;
  /** The same for every event of a stream. Each is a name of letters, digits and `_.:-`. */
  partitions?(event: RecordedEvent<Events, NoInfer<Handled>>): readonly string[];
  /** Also shows a stream in the `readerPartition` of each person, for as long as its ACL names them. */
  readonly forEachReader?: true;
  /** Also catches up before an HTTP command is answered, so that even a caller with no token sees it. */
  readonly beforeAnswer?: true;
  /** Each stream is folded on its own, from this state. */
  readonly initial: State;
  readonly evolve: { readonly [Type in Handled]: Evolve<Events, NoInfer<State>>[Type & string] };
}

export interface Projection<Row = unknown> extends Contribution<unknown, Row, Recorded> {
  readonly kind: 'projection';
  readonly name: string;
  readonly version: number;
  readonly source: Aggregate;
  /** The types that it folds. */
  readonly cases: ReadonlySet<string>;
  /** The types that it is sent: its cases, and changes of access if it follows them. */
  readonly types: ReadonlySet<string>;
  readonly initial: unknown;
  readonly beforeAnswer?: true;
  partitions(event: Recorded): readonly string[];
  evolve(state: unknown, event: Recorded): unknown;
}

export function projection<Events extends EventSchemas, Handled extends keyof Events, State, Row>(
  name: string,
  spec: ProjectionSpec<Events, Handled, State, Row>,
): Projection<Row> {
  const { forEachReader, version = 1 } = spec;
  if (forEachReader && spec.entries) {
    throw new Error(`"${name}" cannot take its entries back from a reader. Give it rows.`);
  }
  const cases = new Set(Object.keys(spec.evolve));
  const types = new Set([...cases, ...(forEachReader ? Object.keys(accessEvents) : [])]);
  const untyped = spec as Omit<ProjectionSpec<EventSchemas, string, unknown, Row>, 'evolve'>;
  return {
    ...untyped,
    kind: 'projection',
    name,
    version,
    cases,
    types,
    evolve: evolver(spec.evolve),
    partitions(event) {
      const own = (cases.has(event.type) ? untyped.partitions?.(event) : undefined) ?? [];
      return forEachReader ? [...peopleIn(event).map(readerPartition), ...own] : own;
    },
  };
}

function peopleIn({ type, data, metadata }: Recorded): string[] {
  return type in accessEvents ? [(data as { sub: string }).sub] : readersOf(metadata.acl);
}

const readerPrefix = 'person-';

// Each delivery asks several times.
const readerPartitions = new LRUCache<string, string>({
  max: 1000,
  memoMethod: (sub) => readerPrefix + digest(sub),
});

export function readerPartition(sub: string): string {
  return readerPartitions.memo(sub);
}

/** A stream's state in a view after some events, and the entries that they add. */
export function project<Row>(
  view: Projection<Row>,
  before: unknown,
  events: readonly Recorded[],
): { state: unknown; entries: [string, Row][] } {
  let state = before;
  const entries: [string, Row][] = [];
  for (const event of events) {
    if (!view.cases.has(event.type)) continue;
    state = view.evolve(state, event);
    if (view.entries) entries.push(...Object.entries(view.entries(state, event)));
  }
  return { state, entries };
}

/** What a stream shows in a partition. In that of a person who may no longer read it, nothing. */
export function contribution<Row>(
  view: Projection<Row>,
  state: unknown,
  placement: Placement,
  acl: Acl | null,
): { rows: ByKey<Row>; totals: ByKey<Counts> } {
  const { partition, version } = placement;
  const isHidden =
    version === 0 ||
    (partition.startsWith(readerPrefix) &&
      !readersOf(acl).some((sub) => readerPartition(sub) === partition));
  return isHidden
    ? { rows: {}, totals: {} }
    : { rows: view.rows?.(state, placement) ?? {}, totals: view.totals?.(state, placement) ?? {} };
}

/** Partitions for a list or total over all streams, so that no one partition takes all its writes. */
export const shards: readonly string[] = Array.from({ length: 16 }, (_, index) => `shard-${index}`);

export function shardOf(aggregateId: string): string {
  return `shard-${crc32(aggregateId) % shards.length}`;
}

/** Of a view that has both: the shards for staff, and for anyone else their own partition. */
export function partitionsFor(caller: { sub: string; isStaff: boolean }): readonly string[] {
  return caller.isStaff ? shards : [readerPartition(caller.sub)];
}
