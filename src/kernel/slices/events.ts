import { z } from 'zod';

/** Payload schemas by stored type name. */
export type EventSchemas = Readonly<Record<string, z.ZodType>>;

const acl = z.object({
  owner: z.string().nullable(),
  /** People who may read the stream, though not change it. */
  sharedWith: z.array(z.string()).optional(),
});
export type Acl = z.output<typeof acl>;

export const metadata = z.object({
  correlationId: z.string(),
  /** The event or command that led to this one; null at the start of a flow. */
  causationId: z.string().nullable(),
  traceparent: z.string().optional(),
  /** `person:<sub>` or `service:<name>`. */
  actor: z.string(),
  /** Who may see the stream besides staff. Null on a stream that only holds refusals. */
  acl: acl.nullable(),
  /** On what staff do, for the audit trail. */
  staffAction: z.object({ command: z.string(), reason: z.string().optional() }).optional(),
  /** On the commit that closes the stream for good. */
  closed: z.literal(true).optional(),
  /** Of the events before this commit, while they are few. A view can then tell that it missed none. */
  earlierTypes: z.array(z.string()).readonly().optional(),
});
export type Metadata = z.output<typeof metadata>;

/** What carries over from a cause to its effects. */
export type Trace = Pick<Metadata, 'correlationId' | 'causationId' | 'traceparent'>;

export interface StoredShape<Type extends string = string, Data = unknown> {
  readonly type: Type;
  /** Of the shape of `data`. Absent: 1. */
  readonly schemaVersion?: number;
  readonly data: Data;
}

export interface Recorded<Type extends string = string, Data = unknown> extends StoredShape<
  Type,
  Data
> {
  readonly id: string;
  readonly category: string;
  readonly aggregateId: string;
  readonly version: number;
  readonly occurredAt: string;
  readonly metadata: Metadata;
}

export type NewEvent<Events extends EventSchemas = EventSchemas> = {
  [Type in keyof Events & string]: { readonly type: Type; readonly data: z.output<Events[Type]> };
}[keyof Events & string];

export type RecordedEvent<
  Events extends EventSchemas,
  Types extends keyof Events = keyof Events,
> = { [Type in Types & string]: Recorded<Type, z.output<Events[Type]>> }[Types & string];

/** One function for each event type, giving the state after it. */
export type Evolve<Events extends EventSchemas, State> = {
  readonly [Type in keyof Events & string]: (
    state: State,
    data: z.output<Events[Type]>,
    event: Recorded<Type, z.output<Events[Type]>>,
  ) => State;
};

const reader = z.object({ sub: z.string() });
export const accessEvents = { AccessGranted: reader, AccessRevoked: reader };

/** Any stream can hold these. */
export const kernelEvents = {
  ...accessEvents,
  /** A command that did not come over HTTP was refused. */
  CommandRefused: z.object({
    command: z.string(),
    commandId: z.string(),
    code: z.string(),
    detail: z.string(),
  }),
};

/** Joins the cases into one function. An event with no case leaves the state as it is. */
export function evolver<State>(cases: object): (state: State, event: Recorded) => State {
  type Case = (state: State, data: unknown, event: Recorded) => State;
  const byType = new Map(Object.entries(cases as Record<string, Case>));
  return (state, event) => {
    const evolve = byType.get(event.type);
    return evolve ? evolve(state, event.data, event) : state;
  };
}

export function traceAfter({ id, metadata }: Recorded): Trace {
  const { correlationId, traceparent } = metadata;
  return { correlationId, causationId: id, traceparent };
}
