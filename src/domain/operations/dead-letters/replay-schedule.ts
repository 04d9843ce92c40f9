import type { Letter } from './dead-letter.ts';

/** Each wait is twice the last, so together they outlast an outage of 21 hours. */
const firstDelayMs = 5 * 60_000;
const mostReplays = 8;

/**
 * Nothing is wrong with a message that met an outage or expired, and it may carry a refund or the
 * look-up of a charge. So it is tried again without anyone's help, at this time.
 */
export function nextReplayAt(letter: Letter): number | undefined {
  const { status, fault, automaticReplays: replays } = letter;
  if (status !== 'parked' || replays >= mostReplays) return undefined;
  const parkedAt = Date.parse(letter.parkedAt);
  if (fault?.classification === 'expired') return parkedAt;
  return fault?.classification === 'transient' ? parkedAt + firstDelayMs * 2 ** replays : undefined;
}
