import { QueryClient } from '@tanstack/react-query';
import type { Problem } from './problem.ts';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: Problem;
  }
}

/** Commands too are safe to retry, since each keeps its Idempotency-Key. */
const retrying = {
  retry: (failures: number, problem: Problem) => problem.isPassing && failures < 2,
  // The browser's idea of being offline says nothing about a server on this machine.
  networkMode: 'always',
} as const;

export const queryClient = new QueryClient({
  defaultOptions: { queries: { ...retrying, refetchOnReconnect: true }, mutations: retrying },
});
