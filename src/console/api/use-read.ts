import {
  queryOptions,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { call } from './client.ts';
import { useStream } from './live.ts';
import type { Answer, Input, PathFor } from './types.ts';

const pollMs = 3000;
/** A stream can die without a word. */
const checkOnStreamMs = 30_000;

export type Read<Value> = UseQueryResult<Value>;

interface Options {
  /** Follows changes: by a stream where one can be had, or if `polled` only by asking again. */
  readonly live?: boolean | 'polled';
  readonly enabled?: boolean;
}

/** For `useQueries`, when the number of reads varies. */
export function readOptions<P extends PathFor<'get'>>(
  route: P,
  input: Input<P>,
): UseQueryOptions<Answer<P>> {
  return queryOptions<Answer<P>>({
    queryKey: [route, input],
    queryFn: ({ signal }) => call('get', route, input, { signal }),
  });
}

/** Reads a resource, list or report. It is read again after every command. */
export function useRead<P extends PathFor<'get'>>(
  route: P,
  input: Input<P>,
  { live = false, enabled = true }: Options = {},
): Read<Answer<P>> {
  const isStreaming = useStream([route, input], live === true && enabled);
  return useQuery({
    ...readOptions(route, input),
    enabled,
    refetchInterval({ state: { error } }) {
      if (error) return error.isPassing && pollMs;
      return live !== false && (isStreaming ? checkOnStreamMs : pollMs);
    },
  });
}
