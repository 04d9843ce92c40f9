import type { Store, Write } from '../ports/store.ts';
import type { Stream } from '../slices/aggregate.ts';
import type { Outcome, Verdict } from '../slices/command.ts';
import { kernelRefusal } from '../slices/refusal.ts';
import { digest } from '../support/digest.ts';
import type { CommandRequest } from './decision.ts';

/** Stored in the same batch as a keyed command's commit, to answer its repeats. */
export interface Receipt {
  readonly fingerprint: string | undefined;
  readonly verdict: Verdict;
}

const keyOf = (commandId: string): string => `receipt.${digest(commandId)}`;

export function receiptWrite(commandId: string, receipt: Receipt): Write {
  return { op: 'create', key: keyOf(commandId), body: JSON.stringify(receipt) };
}

/** Adds the receipts that exist for these requests to those known. */
export async function findReceipts(
  store: Store,
  stream: string,
  requests: readonly CommandRequest[],
  known: Map<string, Receipt>,
): Promise<void> {
  const commandIds = new Set(requests.flatMap(({ key }) => key?.commandId ?? []));
  const sought = [...commandIds].filter((commandId) => !known.has(commandId));
  await Promise.all(
    sought.map(async (commandId) => {
      const item = await store.read('events', stream, keyOf(commandId));
      if (item) known.set(commandId, JSON.parse(item.body) as Receipt);
    }),
  );
}

export function answerRepeat({ key }: CommandRequest, receipt: Receipt, now: Stream): Outcome {
  const { version, state } = now;
  return key?.fingerprint === receipt.fingerprint
    ? { replayed: true, state, ...receipt.verdict }
    : { version, refusal: kernelRefusal('idempotency_key_reused'), replayed: false, state };
}
