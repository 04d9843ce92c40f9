import { marksPerClaim } from '../personal/claims.ts';
import type { Write } from '../ports/store.ts';
import type { Stream } from '../slices/aggregate.ts';
import type { Outcome } from '../slices/command.ts';
import type { NewEvent } from '../slices/events.ts';
import type { Personal } from '../slices/personal.ts';
import { BatchBudget } from '../support/batch-budget.ts';
import type { Waiting } from '../support/lanes.ts';
import type { Meter } from '../telemetry.ts';
import type { Commit } from './commits.ts';
import { decide, type CommandRequest } from './decision.ts';
import { filedBy, filedWrite } from './filed-events.ts';
import { answerRepeat, receiptWrite, type Receipt } from './receipts.ts';

export interface Job {
  request: CommandRequest;
  readonly facts: unknown;
  readonly personal: readonly Personal[];
  /** Set when the job joins a batch. */
  batchMeter: (Meter & { readonly commands: number }) | undefined;
}

export interface Result {
  readonly outcome: Outcome;
  readonly events: Commit;
}

export type Queued = Waiting<Job, Result>;

export interface Plan {
  /** One for each of the first commands of the batch. The rest did not fit. */
  readonly steps: readonly (Result & { readonly queued: Queued })[];
  /** Those whose decision threw. Like any answer, that holds only if the state was current. */
  readonly failures: readonly { readonly queued: Queued; readonly error: unknown }[];
  readonly writes: readonly Write[];
  readonly after: Stream;
  readonly rest: Queued[];
}

/** Decides commands one after another, each on the state that the last left, until a batch is full. */
export function planBatch(
  batch: readonly Queued[],
  stream: Stream,
  storedReceipts: ReadonlyMap<string, Receipt>,
  filed: Map<string, NewEvent>,
): Plan {
  const receipts = new Map(storedReceipts);
  const budget = new BatchBudget();
  const steps: Plan['steps'][number][] = [];
  const failures: Plan['failures'][number][] = [];
  const writes: Write[] = [];
  let after = stream;

  function plan(queued: Queued): boolean {
    const { request, facts } = queued.job;
    const { command, input, key } = request;
    const earlier = key && receipts.get(key.commandId);
    if (earlier) {
      steps.push({ queued, outcome: answerRepeat(request, earlier, after), events: [] });
      return true;
    }
    // A claim waits for the commit of any before it, so it cannot share their batch.
    if (command.unique && writes.length > 0) return false;
    const last = command.recall && filed.get(command.recall(input));
    const { verdict, events, commit, after: next } = decide(request, after, facts, last);
    if (commit) {
      const receipt = { fingerprint: key?.fingerprint, verdict };
      const filings = filedBy(command.aggregate, events);
      const own: Write[] = [{ op: 'create', ...commit }, ...filings.map(filedWrite)];
      const hasReceipt = key && needsReceipt(request, next);
      if (hasReceipt) own.push(receiptWrite(key.commandId, receipt));
      if (!budget.take(own, command.unique ? marksPerClaim : 0)) return false;
      writes.push(...own);
      if (hasReceipt) receipts.set(key.commandId, receipt);
      for (const [name, event] of filings) filed.set(name, event);
      after = next;
    }
    steps.push({ queued, outcome: { replayed: false, state: next.state, ...verdict }, events });
    return true;
  }

  for (const [index, queued] of batch.entries()) {
    try {
      if (!plan(queued)) return { steps, failures, writes, after, rest: batch.slice(index) };
    } catch (error) {
      // A bug in one decision must not fail the commands beside it.
      failures.push({ queued, error });
    }
  }
  return { steps, failures, writes, after, rest: [] };
}

/** Writing a receipt is also what finds a key that was used for another request, or was refused. */
function needsReceipt({ command, key }: CommandRequest, { types }: Stream): boolean {
  const mayHaveRefused = types?.includes('CommandRefused') ?? true;
  return !command.ignoresRepeats || key?.fingerprint !== undefined || mayHaveRefused;
}
