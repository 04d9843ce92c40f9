import { z } from 'zod';
import { isVisible, type Access, type Person, type Route } from './access.ts';
import type { Aggregate, Stream } from './aggregate.ts';
import type { Acl, EventSchemas } from './events.ts';
import { streamId } from './ids.ts';
import { allPages, type Page } from './paging.ts';
import { kernelRefusal, Refusal } from './refusal.ts';
import type { Reader } from './tools.ts';

export interface QueryTools extends Reader {
  readonly caller: Person;
  readonly now: number;
}

type Answer<Output extends z.ZodType> = z.output<Output> | Refusal;

interface Shapes<Input, Output> {
  /** The path's parameters and the query string. */
  readonly input?: Input;
  /** Fields that come in a header, percent-encoded, by its name: request logs keep the address. */
  readonly inHeaders?: Readonly<Record<string, string>>;
  readonly output: Output;
  readonly refusals?: Readonly<Record<string, string>>;
  /** Also serves every page of `items` as CSV. A column is a field, or a path such as `total.amount`. */
  readonly csv?: { readonly columns: readonly string[] };
  /** For a query that costs too much to be watched. */
  readonly live?: false;
}

interface QuerySpec<Input extends z.ZodObject, Output extends z.ZodType>
  extends Route<'signedIn' | 'staff'>, Shapes<Input, Output> {
  show(input: z.output<Input>, tools: QueryTools): Answer<Output> | Promise<Answer<Output>>;
}

export interface StreamQuerySpec<State, Input extends z.ZodObject, Output extends z.ZodType>
  extends Route, Shapes<Input, Output> {
  show(
    stream: Stream<State>,
    input: z.output<Input>,
    tools: QueryTools,
  ): Answer<Output> | Promise<Answer<Output>>;
}

type Admits = (acl: Acl | null, access: Access) => boolean;

export interface Query extends Route, Shapes<z.ZodObject, z.ZodType> {
  readonly kind: 'query';
  readonly name: string;
  readonly input: z.ZodObject;
  /** `admits` takes over the check of a stream's ACL, for one who shows the result to many. */
  show(input: Record<string, unknown>, tools: QueryTools, admits?: Admits): Promise<unknown>;
}

/** A query of views or of several streams. It must itself leave out what is not the caller's. */
export function query<Output extends z.ZodType, Input extends z.ZodObject = z.ZodObject>(
  name: string,
  spec: QuerySpec<Input, Output>,
): Query {
  const show: Query['show'] = async (input, tools) => spec.show(input as z.output<Input>, tools);
  return { ...spec, show, kind: 'query', name, input: spec.input ?? z.object({}) };
}

export function streamQuery<State, Input extends z.ZodObject, Output extends z.ZodType>(
  name: string,
  of: Aggregate<EventSchemas, State>,
  spec: StreamQuerySpec<State, Input, Output>,
): Query {
  return {
    ...spec,
    kind: 'query',
    name,
    input: (spec.input ?? z.object({})).safeExtend({ id: streamId }),
    async show(input, tools, admits = (acl, access) => isVisible(acl, tools.caller, access)) {
      const stream = await tools.read(of, String(input.id));
      return admits(stream.acl, spec.access)
        ? spec.show(stream, input as z.output<Input>, tools)
        : kernelRefusal('not_found');
    },
  };
}

/** Every item that a list shows the caller. If the list is refused, there are none. */
export function everyItem(
  list: Query,
  tools: QueryTools,
  input: Record<string, unknown> = {},
): AsyncIterable<unknown> {
  return allPages(async (page) => {
    const shown = await list.show({ ...input, ...page }, tools);
    const { items = [], next = null } =
      shown instanceof Refusal ? {} : (shown as Partial<Page<unknown>>);
    return { items, next };
  });
}
