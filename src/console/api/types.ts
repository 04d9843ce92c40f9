import type { components, paths } from './schema.d.ts';

export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

/** The paths that take a method, without `/api/v1`. */
export type PathFor<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends object ? P : never;
}[keyof paths];

type Operation<M extends Method, P extends keyof paths> = NonNullable<paths[P][M]>;
type Json<Message> = Message extends { content: { 'application/json': infer Value } }
  ? Value
  : never;

/** What a successful call gives. */
export type Answer<P extends keyof paths, M extends Method = 'get'> =
  Operation<M, P> extends { responses: infer Responses }
    ? Json<Responses[keyof Responses & (200 | 201 | 202)]>
    : unknown;

/** One row of a list. */
export type ItemOf<P extends keyof paths> =
  Answer<P> extends { items: (infer Item)[] } ? Item : never;

type BodyOf<Op> = Op extends { requestBody?: { content: infer Content } }
  ? Content extends { 'application/json': infer Value }
    ? Record<string, never> extends Value
      ? { body?: Value }
      : { body: Value }
    : { body: File }
  : unknown;

/** What a call takes: `{ path, query, body }`, as far as it has them. An upload's body is a file. */
export type Input<P extends keyof paths, M extends Method = 'get'> =
  Operation<M, P> extends { parameters: infer Parameters }
    ? M extends 'get'
      ? Omit<Parameters, 'cookie'>
      : Omit<Parameters, 'header' | 'cookie'> & BodyOf<Operation<M, P>>
    : never;

export type ProblemDetails = components['schemas']['Problem'];

export interface Money {
  readonly amount: number;
  readonly currency: string;
}
