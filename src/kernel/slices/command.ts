import type { z } from 'zod';
import type { Caller, Route } from './access.ts';
import type { Aggregate } from './aggregate.ts';
import type { Acl, EventSchemas, NewEvent } from './events.ts';
import type { Query } from './query.ts';
import type { CommonRefusal, Refusal } from './refusal.ts';
import type { Reader } from './tools.ts';

/** Everything from outside the stream that a decision may depend on. */
interface Circumstances<Events extends EventSchemas = EventSchemas, Facts = unknown> {
  readonly id: string;
  /** When the command was received, in epoch milliseconds. */
  readonly now: number;
  readonly caller: Caller;
  /** The version of the stream before this command. */
  readonly version: number;
  readonly acl: Acl | null;
  /** What `gather` found. */
  readonly facts: Facts;
  /** The last event filed under the key that `recall` names. */
  readonly last: NewEvent<Events> | undefined;
}

/** No two streams of the aggregate hold one value, whatever its case or outer spaces. */
export interface Unique<State = unknown, Field = string> {
  readonly field: Field;
  /** A field whose value the rule is scoped to. */
  readonly within?: Field;
  /** Once this holds, the stream has let the value go. Setting another value frees it too. */
  until?(state: State): boolean;
}

interface Rules<Events extends EventSchemas, State, Input, Code extends string, Facts> {
  /** `always`: the stream must be new. `ifMissing`: it may be. Absent: it must exist. */
  readonly creates?: 'always' | 'ifMissing';
  /** Whose the new stream and the input's personal fields are. By default, the caller's. */
  owner?(input: Input, caller: Caller, facts?: NoInfer<Facts>): string | null;
  /** A sentence for each code that `decide` may refuse with. */
  readonly refusals?: Readonly<Record<Code, string>>;
  /** Reads other streams, so that `decide` can stay pure. */
  gather?(input: Input, tools: Reader & { id: string; caller: Caller }): Facts | Promise<Facts>;
  recall?(input: Input): string;
  /** No events means that there is nothing to do. */
  decide(
    state: State,
    input: Input,
    circumstances: Circumstances<Events, NoInfer<Facts>>,
  ): readonly NewEvent<Events>[] | Refusal<NoInfer<Code> | CommonRefusal>;
}

/** The path's parameters, other than `{id}`, are fields of the input. */
interface OverHttp<State, Input, Field> extends Route {
  /** Names the stream, where the route has no `{id}` and makes no new one. */
  target?(input: Input, caller: Caller): string;
  /** Input fields that only staff may set. */
  readonly staffOnly?: readonly Field[];
  /** The work goes on after the answer, which is then 202. */
  readonly continues?: true;
  /** Lets a caller wait, with `Prefer: wait`, until `when` holds, and get what `show` gives. */
  readonly settles?: { when(state: State): boolean; readonly show: Query };
  /** Answer 503 while the outbox or one of these inboxes is far behind. */
  readonly shedsBehind?: readonly string[];
}

interface WithoutRoute {
  readonly route?: never;
  /** `decide` itself gives a repeat no events, so a receipt is stored only where a repeat needs one. */
  readonly ignoresRepeats?: true;
}

export type CommandSpec<
  Events extends EventSchemas,
  State,
  Input extends z.ZodObject,
  Code extends string,
  Facts,
> = {
  readonly input: Input;
  readonly unique?: Unique<State, keyof z.output<Input>>;
  /** Fields of the state to answer with, beside `id` and `version`. */ readonly answer?: z.ZodObject;
} & Rules<Events, State, z.output<Input>, Code, Facts> &
  (OverHttp<State, z.output<Input>, keyof z.output<Input>> | WithoutRoute);

export interface Command<Input = unknown, State = unknown>
  extends
    Rules<EventSchemas, State, unknown, string, unknown>,
    Partial<OverHttp<State, unknown, string>> {
  readonly kind: 'command';
  /** `category.verb` */
  readonly name: string;
  readonly aggregate: Aggregate<EventSchemas, State>;
  readonly input: z.ZodObject & z.ZodType<unknown, Input>;
  readonly unique?: Unique<State>;
  readonly answer?: z.ZodObject;
  /** Its commit is the stream's last. */
  readonly closes?: true;
  readonly ignoresRepeats?: true;
}

/** What a command's sender is told. A repeat is told the same. */
export interface Verdict {
  readonly version: number;
  readonly refusal?: Pick<Refusal, 'code' | 'detail'>;
  readonly answer?: object;
}

export interface Outcome<State = unknown> extends Verdict {
  /** The command had been run before, and nothing was done this time. */
  readonly replayed: boolean;
  /** The stream's state after the command or, on a repeat, as it is now. */
  readonly state: State;
}
