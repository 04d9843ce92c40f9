import type { Person } from '../kernel/slices/access.ts';
import type { Trace } from '../kernel/slices/events.ts';

export const basePath = '/api/v1';

/** The part of the Functions library's `HttpRequest` that the API reads. */
export interface Request {
  readonly method: string;
  readonly url: string;
  readonly headers: { get(name: string): string | null };
  readonly body: AsyncIterable<Uint8Array> | null;
  text(): Promise<string>;
}

export interface Response {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body?: string | Uint8Array | AsyncIterable<Uint8Array>;
}

/** A request that has found its route, from a caller who may use it. */
export interface Call {
  readonly request: Request;
  readonly parameters: Readonly<Record<string, string | undefined>>;
  readonly searchParameters: Readonly<Record<string, unknown>>;
  readonly caller: Person;
  /** When the caller's token expires. */
  readonly expiresAt: number;
  readonly trace: Trace;
}

export function json(status: number, value: unknown, headers: Response['headers'] = {}): Response {
  headers['content-type'] ??= 'application/json';
  return { status, headers, body: JSON.stringify(value) };
}

export function accepts({ headers }: Request, type: string): boolean {
  return headers.get('accept')?.toLowerCase().includes(type) ?? false;
}

export function splitRoute(route: string): { method: string; path: string } {
  const [method = '', path = ''] = route.split(' ');
  return { method, path: `${basePath}/${path}` };
}

export function pathParametersOf(route: string): string[] {
  return [...route.matchAll(/\{(\w+)\}/g)].flatMap(([, name]) => name ?? []);
}
