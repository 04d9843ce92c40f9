import {
  PermanentError,
  processor,
  type ProcessorTools,
  type Recorded,
} from '../../../kernel/index.ts';
import { inventory } from '../inventory.ts';
import type { Nights } from '../month.ts';
import { secretsInUse } from './secrets.ts';
import { supplier } from './supplier.ts';
import { webhooks, type Webhooks } from './webhooks.ts';

const shortestPauseMs = 1000;
const longestPauseMs = 5 * 60_000;

interface Allocation {
  readonly supplierId: string | null;
  readonly bookingId: string;
  readonly offerId: string;
  readonly nights: Nights;
  readonly reason?: string;
}

/**
 * One attempt for each delivery. The waits between attempts are spent on the bus: inside the
 * delivery, a dead supplier's messages would come to hold every session that the others need.
 */
async function tell(
  type: string,
  { id, occurredAt, data }: Recorded<string, Allocation>,
  { read, webhooks, againAt, cursor, now }: ProcessorTools & { webhooks: Webhooks },
): Promise<void> {
  const { supplierId, bookingId, offerId, nights, reason } = data;
  if (supplierId === null || nights.length === 0) return;
  const { state } = await read(supplier, supplierId);
  const happenedAt = Date.parse(occurredAt);
  if (state.status !== 'active' || happenedAt < state.activeSince) return;

  const outcome = await webhooks.send({
    supplierId,
    url: state.webhookUrl,
    secretNumbers: secretsInUse(state, now()),
    id: `msg_${id}`,
    payload: {
      type,
      timestamp: occurredAt,
      data: { supplierId, bookingId, offerId, nights, reason },
    },
  });
  if (outcome.status === 'delivered') return;
  if (outcome.status === 'busy') {
    // The pause grows with the fact's age, so that a long queue does not spin.
    const pauseMs = Math.min(Math.max(now() - happenedAt, shortestPauseMs), longestPauseMs);
    return againAt(now() + pauseMs);
  }

  const retries = Number(cursor ?? 0);
  const delayMs = webhooks.retryDelaysMs[retries];
  if (delayMs !== undefined) return againAt(now() + delayMs, String(retries + 1));
  throw new PermanentError('transient', `The webhook of "${supplierId}" failed: ${outcome.cause}`);
}

export const tellSuppliers = processor('tell-suppliers', {
  source: inventory,
  uses: { webhooks },
  on: {
    AllocationDone: (event, tools) => tell('allocation.created', event, tools),
    AllocationReleased: (event, tools) => tell('allocation.released', event, tools),
  },
});
