import type { z } from 'zod';
import { digest } from '../support/digest.ts';
import type { Command, CommandSpec } from './command.ts';
import {
  evolver,
  kernelEvents,
  type Acl,
  type EventSchemas,
  type Evolve,
  type NewEvent,
  type Recorded,
} from './events.ts';
import { upcasting, type Evolution, type Upcasting } from './evolution.ts';
import { streamQuery, type Query, type StreamQuerySpec } from './query.ts';

export interface Stream<State = unknown> {
  readonly id: string;
  readonly version: number;
  readonly state: State;
  /** Null until a command creates the stream. */
  readonly acl: Acl | null;
  /** It takes no more commands. */
  readonly isClosed?: true;
  /** Of all its events, while they are few. */
  readonly types?: readonly string[];
}

const mostTypesKept = 10;

interface AggregateSpec<Events extends EventSchemas, State> extends Evolution<NoInfer<Events>> {
  readonly events: Events;
  /** Plain JSON, since it is stored in snapshots. */
  readonly initial: State;
  readonly evolve: NoInfer<Evolve<Events, State>>;
  /**
   * Files an event under a key, where a command can `recall` the last one. This keeps a state
   * small when it would otherwise list everything that ever happened, such as every hold.
   */
  readonly fileUnder?: (event: NewEvent<Events>) => string | undefined;
  /** Raise this when a function that `evolve` calls changes, so that old snapshots are ignored. */
  readonly revision?: number;
  /** While this holds, erasure waits before it deletes the personal data that the stream refers to. */
  readonly needsPersonalData?: (state: NoInfer<State>) => boolean;
}

export interface Aggregate<
  Events extends EventSchemas = EventSchemas,
  State = unknown,
> extends Upcasting {
  readonly kind: 'aggregate';
  readonly category: string;
  readonly events: Events;
  readonly initial: State;
  /** Tags snapshots: it changes when the way of folding the state does. */
  readonly shape: string;
  schemaOf(type: string): z.ZodType | undefined;
  evolve(state: State, event: Recorded): State;
  fileUnder?(event: NewEvent): string | undefined;
  needsPersonalData?(state: State): boolean;
}

export interface Declarations<Events extends EventSchemas, State> {
  command<Input extends z.ZodObject, Code extends string = never, Facts = undefined>(
    verb: string,
    spec: CommandSpec<Events, State, Input, Code, Facts>,
  ): Command<z.input<Input>, State>;
  /** A query of one stream, which shows every acknowledged command on it. */
  query<Output extends z.ZodType, Input extends z.ZodObject = z.ZodObject>(
    name: string,
    spec: StreamQuerySpec<State, Input, Output>,
  ): Query;
}

export function aggregate<Events extends EventSchemas, State>(
  category: string,
  spec: AggregateSpec<Events, State>,
): Aggregate<Events, State> & Declarations<Events, State> {
  const schemas = new Map<string, z.ZodType>(Object.entries({ ...spec.events, ...kernelEvents }));
  const { revision, initial, renamed, upcasters = {} } = spec;
  const folding = [spec.evolve, upcasters].flatMap((cases) => Object.entries(cases).map(String));
  const declared: Aggregate<Events, State> = {
    ...upcasting(spec),
    kind: 'aggregate',
    category,
    events: spec.events,
    initial,
    shape: digest(revision, initial, folding, renamed),
    schemaOf: (type) => schemas.get(type),
    evolve: evolver(spec.evolve),
    fileUnder: spec.fileUnder,
    needsPersonalData: spec.needsPersonalData,
  };
  return {
    ...declared,
    // The spec is checked against the slice's types here; the kernel runs it without them.
    command: (verb, command) =>
      ({ ...command, kind: 'command', name: `${category}.${verb}`, aggregate: declared }) as never,
    query: (name, query) => streamQuery(name, declared, query),
  };
}

export function emptyStream<State>(of: Aggregate<EventSchemas, State>, id: string): Stream<State> {
  return { id, version: 0, state: of.initial, acl: null };
}

export function fold<State>(
  of: Aggregate<EventSchemas, State>,
  stream: Stream<State>,
  events: readonly Recorded[],
): Stream<State> {
  const last = events.at(-1);
  if (!last) return stream;
  const state = events.reduce((before, event) => of.evolve(before, event), stream.state);
  const { acl, closed: isClosed } = last.metadata;
  const earlier = stream.version === 0 ? [] : stream.types;
  const isShort = last.version <= mostTypesKept && !isClosed;
  const types = isShort ? earlier?.concat(events.map(({ type }) => type)) : undefined;
  return { id: stream.id, version: last.version, state, acl, isClosed, types };
}
