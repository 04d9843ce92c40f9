import type { z } from 'zod';
import type { Backlog } from '../ports/bus.ts';
import type { KeyRange, Lag } from '../ports/store.ts';
import type { Aggregate, Stream } from './aggregate.ts';
import type { Catalog } from './catalog.ts';
import type { Command, Outcome } from './command.ts';
import type { EventSchemas, NewEvent, Recorded } from './events.ts';
import type { Page, Paging } from './paging.ts';
import type { Port } from './service-port.ts';
import type { Counts, Projection } from './projection.ts';

export interface Selection extends Paging {
  /** Read in parallel and merged by key. */
  readonly partitions: readonly string[];
  /** Only rows whose key starts with this. Cursors are relative to it. */
  readonly prefix?: string;
  /** Only keys that, after the prefix, sort before this. */
  readonly before?: string;
  readonly descending?: boolean;
}

export interface Republication {
  /** Makes the message ids new, so that duplicate detection lets them through. */
  readonly runId: string;
  readonly from: number;
  readonly to: number;
  readonly eventsPerSecond: number;
  readonly cursor: string | undefined;
}

/** A point in a stream that a reader has seen, and that views must therefore show. */
export interface Position {
  readonly category: string;
  readonly id: string;
  readonly version: number;
}

/** A walk over the feed for one generation of a view. */
export interface Walk {
  readonly view: string;
  readonly generation: number;
  readonly batchSize: number;
  readonly cursor: string | undefined;
}

export interface Stretch {
  /** Items of the feed. */
  readonly walked: number;
  /** An estimate. */
  readonly remaining: number;
  /** Absent at the end of the feed. */
  readonly cursor?: string;
}

/** A kept message, on its way to one consumer again. */
export interface Replay {
  readonly consumer: string;
  readonly deadLetterId: string;
  /** A new one, so that duplicate detection lets it through. */
  readonly messageId: string;
  readonly body: unknown;
  /** The property that told the consumer where it had got to. */
  readonly cursor: string | undefined;
  readonly deliverAt?: number;
}

export interface Note {
  readonly partition: string;
  readonly key: string;
  readonly value: unknown;
}

/** An index over every stream that has no subscription: it is brought up to date when asked. */
export interface FeedIndex {
  readonly name: string;
  /** Given commits as they are stored. One may come again among others, so readers drop repeats. */
  notesOf(commits: readonly (readonly Recorded[])[]): Note[];
}

/** The machinery itself, for the slices that report on it and operate it. */
export interface System {
  readonly catalog: Catalog;
  /** Whether no event has been stored yet. */
  isEmpty(): Promise<boolean>;
  lag(): Promise<Lag>;
  backlogs(): Promise<(Backlog & { readonly name: string })[]>;
  events(category: string, id: string, after: number, limit: number): Promise<Recorded[]>;
  hasInbox(name: string): boolean;
  redeliver(replay: Replay): Promise<void>;
  /** The last event that a stream's `fileUnder` put under a key. */
  lastFiled<Events extends EventSchemas>(
    of: Aggregate<Events>,
    id: string,
    key: string,
  ): Promise<NewEvent<Events> | undefined>;
  /** Brings an index up to date, for about this long at most. False if the time ran out. */
  follow(index: FeedIndex, mostMs: number): Promise<boolean>;
  notes(index: FeedIndex, partition: string, range: KeyRange): Promise<Note[]>;
  /** Publishes the next stretch of the feed again. No cursor comes back at its end. */
  republish(run: Republication): Promise<{ published: number; cursor?: string }>;
  /** Applies the next stretch of the feed to a generation. */
  fill(walk: Walk): Promise<Stretch>;
  /** Deletes what the next stretch of the feed put into a generation that nobody reads. */
  clear(walk: Walk): Promise<Stretch>;
  /** Deletes the detail of a closed stream. */
  prune(of: Aggregate, id: string): Promise<void>;
  /** Deletes a person's data. False if a stream still needs some of it. */
  erase(sub: string): Promise<boolean>;
}

/** What a slice can read. None of it checks access: that is the slice's declared rule. */
export interface Reader {
  /** The stream as it is now. One that does not exist has the initial state and no ACL. */
  readonly read: <State>(of: Aggregate<EventSchemas, State>, id: string) => Promise<Stream<State>>;
  /** Like `read`, but trusts the cache. For facts that never change once the stream exists. */
  readonly recall: Reader['read'];
  readonly list: <Row>(view: Projection<Row>, selection: Selection) => Promise<Page<Row>>;
  /** Summed over the partitions. `from` is included and `to` is not. */
  readonly totals: (
    view: Projection,
    partitions: readonly string[],
    keys?: { readonly from: string; readonly to: string },
  ) => Promise<Map<string, Counts>>;
  /** Undefined once the record is erased. */
  readonly reveal: <Value>(ref: string, schema: z.ZodType<Value>) => Promise<Value | undefined>;
  /** The ids of the streams that were given a personal field `foundBy` this text, newest first. A crash can leave one that does not exist. */
  readonly lookUp: (of: Aggregate, text: string, page: Paging) => Promise<Page<string>>;
  /** For a query that shows something that only a port knows. */
  readonly serviceAt: <Service>(port: Port<Service>) => Service;
  readonly system: System;
}

/** A command's id comes from its cause, name and target; `step` tells apart any that share those. */
type Send = <Input, State>(
  command: Command<Input, State>,
  id: string,
  input: NoInfer<Input>,
  step?: string,
) => Promise<Outcome<State>>;

interface Order<Input = unknown> {
  readonly command: Command<Input>;
  readonly id: string;
  readonly input: NoInfer<Input>;
}

/** What a part of the system can do on behalf of an event. */
export interface Actor extends Reader {
  /** Runs a command once, however often it is asked to. A refusal throws, and parks the event. */
  readonly send: Send;
  /** Like `send`, but hands a refusal back, so that the sender can compensate. */
  readonly attempt: Send;
  /** Puts commands on the command queue. Their outcomes arrive as events. */
  readonly enqueue: <Input>(orders: readonly Order<Input>[], step?: string) => Promise<void>;
  /** Deletes one personal record. */
  readonly forget: (ref: string) => Promise<void>;
  readonly alert: (kind: string, message: string, details?: object) => void;
  readonly now: () => number;
}
