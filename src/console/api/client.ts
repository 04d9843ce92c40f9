import createClient, { type Client } from 'openapi-fetch';
import { endRefusedSession, storedToken } from '../session/session.ts';
import { Problem } from './problem.ts';
import type { paths } from './schema.d.ts';
import type { Method } from './types.ts';

const mostConsistencyTokens = 10;
const client = createClient<paths>({ baseUrl: '/api/v1' });

/** Of the last commands. A query that sends them back shows those writes. */
let consistencyTokens: string[] = [];

client.use({
  onRequest({ request: { method, headers } }) {
    headers.set('authorization', `Bearer ${storedToken() ?? ''}`);
    if (method === 'GET' && consistencyTokens.length > 0) {
      headers.set('consistency-token', consistencyTokens.join(','));
    }
  },
  onResponse({ response: { status, headers } }) {
    if (status === 401) endRefusedSession();
    const token = headers.get('consistency-token');
    if (token) consistencyTokens = [...consistencyTokens, token].slice(-mostConsistencyTokens);
  },
});

interface Parts {
  readonly path?: Record<string, unknown>;
  readonly query?: Record<string, unknown>;
  readonly body?: unknown;
}

interface Options {
  readonly headers?: Record<string, string>;
  readonly signal?: AbortSignal;
  readonly parseAs?: 'json' | 'blob' | 'stream';
}

type AnyOperation = Record<Method, { responses: { 200: { content: { '*/*': unknown } } } }>;

/** Makes a call, or throws a `Problem`. The hooks above it tie each path to its types. */
export async function call<Result>(
  method: Method,
  route: keyof paths,
  input: unknown,
  options: Options = {},
): Promise<Result> {
  const { body, ...params } = input as Parts;
  const upload = body instanceof File && {
    bodySerializer: () => body,
    headers: { ...options.headers, 'content-type': 'text/csv' },
  };
  const { request } = client as unknown as Client<Record<string, AnyOperation>>;
  const init = { params, body, ...options, ...upload };
  const { data, error, response } = await request(method, route, init as never).catch(() => {
    throw new Problem(0);
  });
  if (!response.ok) throw new Problem(response.status, error);
  return data as Result;
}
