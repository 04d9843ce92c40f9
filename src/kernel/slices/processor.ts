import { RefusedError } from '../support/errors.ts';
import type { Aggregate } from './aggregate.ts';
import type { Verdict } from './command.ts';
import type { EventSchemas, Recorded, RecordedEvent } from './events.ts';
import type { Projection } from './projection.ts';
import type { Port } from './service-port.ts';
import type { Actor, Selection } from './tools.ts';

type Ports = Readonly<Record<string, Port<unknown>>>;
type Services<Uses extends Ports> = {
  readonly [Name in keyof Uses]: Uses[Name] extends Port<infer Service> ? Service : never;
};

/** Its `list` and `totals` show the event that is being handled. */
export interface ProcessorTools extends Actor {
  /** Has this event delivered to this processor again at a time, in epoch milliseconds. */
  readonly againAt: (time: number, cursor?: string) => Promise<void>;
  /** Has it delivered again at once, with this as its `cursor`: long work goes on in steps. */
  readonly resumeFrom: (cursor: string) => Promise<void>;
  readonly cursor: string | undefined;
  /** Handles a page of a view's rows, and resumes with the next. Call it once, and last. */
  readonly eachRow: <Row>(
    view: Projection<Row>,
    selection: Omit<Selection, 'limit'>,
    handle: (row: Row) => unknown,
  ) => Promise<void>;
  /** With `beforeAnswer`: what to tell the caller, in place of the command's own verdict. */
  readonly answer: (verdict: Verdict) => void;
}

type Run<Event, Tools> = (event: Event, tools: Tools) => unknown;

interface Handler<Event, Tools> {
  /** Holds the event back until this time, in epoch milliseconds. It may run late, never early. */
  readonly due?: (event: Event) => number;
  readonly run: Run<Event, Tools>;
  /** Runs in place of parking the event, when a command that `run` sends is refused. */
  readonly refused?: (event: Event, tools: Tools, refusal: RefusedError) => unknown;
}

type Handling<Event, Tools> = Run<Event, Tools> | Handler<Event, Tools>;

interface ProcessorSpec<Events extends EventSchemas, Uses extends Ports> {
  readonly source: Aggregate<Events>;
  /** Services that the handlers call, by the name they have among the tools. */
  readonly uses?: Uses;
  /** Also runs before an HTTP command is answered. The delivery then only makes up for a crash. */
  readonly beforeAnswer?: true;
  /** Takes many events of one stream at once, where one at a time could not keep up with it. */
  readonly inAnyOrder?: true;
  /** A handler may run more than once for an event, and out of order. Its commands run once. */
  readonly on: {
    readonly [Type in keyof Events]?: Handling<
      RecordedEvent<Events, Type>,
      ProcessorTools & Services<Uses>
    >;
  };
}

export interface Processor {
  readonly kind: 'processor';
  readonly name: string;
  readonly source: Aggregate;
  /** `opening`: the first event of each stream, whatever its type. */
  readonly types: ReadonlySet<string> | 'opening';
  readonly uses: Ports;
  readonly beforeAnswer: boolean;
  readonly inAnyOrder?: true;
  handle(event: Recorded, tools: ProcessorTools): Promise<unknown>;
}

export function processor<Events extends EventSchemas, Uses extends Ports = Ports>(
  name: string,
  { source, uses = {} as Uses, beforeAnswer, inAnyOrder, on }: ProcessorSpec<Events, Uses>,
): Processor {
  const handlers = new Map(
    Object.entries(on as Record<string, Handling<Recorded, ProcessorTools>>),
  );
  return {
    kind: 'processor',
    name,
    source,
    types: new Set(handlers.keys()),
    uses,
    beforeAnswer: beforeAnswer ?? false,
    inAnyOrder,
    async handle(event, tools) {
      const handler = handlers.get(event.type);
      if (typeof handler === 'object') return handle(handler, event, tools);
      return await handler?.(event, tools);
    },
  };
}

async function handle(
  { due, run, refused }: Handler<Recorded, ProcessorTools>,
  event: Recorded,
  tools: ProcessorTools,
): Promise<unknown> {
  const dueAt = due?.(event) ?? 0;
  if (tools.now() < dueAt) return tools.againAt(dueAt);
  try {
    return await run(event, tools);
  } catch (error) {
    if (refused && error instanceof RefusedError) return refused(event, tools, error);
    throw error;
  }
}
