import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useRef } from 'react';
import { call } from './client.ts';
import { newId } from './new-id.ts';
import type { Problem } from './problem.ts';
import { queryClient } from './query-client.ts';
import type { Answer, Input, Method, PathFor } from './types.ts';

/** The same request, this soon after its success, is the second half of a double click. */
const doubleClickMs = 1000;

export type Command<Request, Result = unknown> = UseMutationResult<Result, Problem, Request>;

interface Attempt {
  readonly request: string;
  readonly key: string;
  doneAt?: number;
}

interface Options<Result> {
  /** Announced on success. */
  readonly done?: string;
  readonly onDone?: (result: Result) => void;
  readonly onProblem?: (problem: Problem) => void;
}

const fingerprintOf = (request: unknown): string =>
  JSON.stringify(request, (_, value: unknown) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value,
  );

/** A command that acts once: a request keeps its Idempotency-Key until it has succeeded. */
export function useCommand<M extends Exclude<Method, 'get'>, P extends PathFor<M>>(
  method: M,
  route: P,
  { done, onDone, onProblem }: Options<Answer<P, M>> = {},
): Command<Input<P, M>, Answer<P, M>> {
  const last = useRef<Attempt>(undefined);

  function attemptAt(request: string): Attempt {
    const known = last.current;
    const isOver = Date.now() - (known?.doneAt ?? Infinity) > doubleClickMs;
    return (last.current =
      known?.request === request && !isOver ? known : { request, key: newId() });
  }

  return useMutation({
    async mutationFn(input) {
      const attempt = attemptAt(fingerprintOf(input));
      const headers = { 'idempotency-key': attempt.key };
      const result = await call<Answer<P, M>>(method, route, input, { headers });
      if (attempt.doneAt === undefined) {
        attempt.doneAt = Date.now();
        if (done) notifications.show({ message: done, color: 'teal', role: 'status' });
        onDone?.(result);
      }
      return result;
    },
    onError: onProblem,
    // After a refusal too, which often means that the page was behind.
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
