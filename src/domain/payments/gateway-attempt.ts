import type { LookUpOutcome } from './gateway.ts';

interface Attempt {
  /** When the attempt was recorded. */
  readonly attemptedAt: number;
  /** Given only to the one handler that recorded the attempt. */
  readonly request?: () => Promise<LookUpOutcome>;
  readonly find: () => Promise<LookUpOutcome>;
}

const leastMarginMs = 2000;
const soonestLookUpMs = 250;

/**
 * What came of a recorded attempt. `absent` is final: the request had one margin to leave in, then
 * the gateway's deadline passed, and then another margin for clocks that differ.
 */
export async function outcomeOf(
  { attemptedAt, request, find }: Attempt,
  deadlineMs: number,
  now: () => number,
): Promise<LookUpOutcome> {
  const marginMs = Math.max(leastMarginMs, deadlineMs / 6);
  if (request && now() < attemptedAt + marginMs) return request();

  const isPastDeadline = now() > attemptedAt + deadlineMs + 2 * marginMs;
  const found = await find();
  if (found.status !== 'absent' || isPastDeadline) return found;
  return { status: 'unknown', cause: 'The gateway does not show it yet.' };
}

/** The wait doubles with each look-up, up to half the gateway's deadline. */
export function nextLookUpAt(attemptedAt: number, deadlineMs: number, now: number): number {
  return Math.round(now + Math.max(soonestLookUpMs, Math.min(now - attemptedAt, deadlineMs / 2)));
}
