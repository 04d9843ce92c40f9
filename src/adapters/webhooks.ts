import { createHmac } from 'node:crypto';
import { bulkhead, type BulkheadPolicy } from 'cockatiel';
import { Webhook } from 'standardwebhooks';
import type {
  WebhookOutcome,
  WebhookRequest,
  Webhooks,
} from '../domain/travel/suppliers/webhooks.ts';

interface WebhookSettings {
  readonly hashKey: string;
  readonly retryDelaysMs: readonly number[];
  readonly timeoutMs?: number;
  /** For each supplier. By default an eighth of the sessions that host.json gives a consumer. */
  readonly mostInFlight?: number;
}

/** Standard Webhooks over HTTP. */
export function httpWebhooks({
  hashKey,
  retryDelaysMs,
  timeoutMs = 5000,
  mostInFlight = 32,
}: WebhookSettings): Webhooks {
  const inFlight = new Map<string, BulkheadPolicy>();

  function secretOf(supplierId: string, secretNumber: number): string {
    const key = createHmac('sha256', hashKey).update(
      `webhook-secret:${supplierId}:${secretNumber}`,
    );
    return `whsec_${key.digest('base64')}`;
  }

  async function post({
    supplierId,
    url,
    secretNumbers,
    id,
    payload,
  }: WebhookRequest): Promise<WebhookOutcome> {
    const body = JSON.stringify(payload);
    const sentAt = new Date();
    const signatures = secretNumbers.map((number) =>
      new Webhook(secretOf(supplierId, number)).sign(id, sentAt, body),
    );
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
      'webhook-signature': signatures.join(' '),
    };
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers,
        body,
        signal,
        redirect: 'manual',
      });
      await response.body?.cancel();
      return response.ok
        ? { status: 'delivered' }
        : failed(`it answered with status ${response.status}`);
    } catch (error) {
      // Never the error's message: it can quote the URL, which can hold a token.
      const { code = 'no code' } = ((error as Error).cause ?? {}) as { code?: string };
      return failed(
        signal.aborted ? `no answer within ${timeoutMs} ms` : `the connection failed (${code})`,
      );
    }
  }

  return {
    retryDelaysMs,
    secretOf,
    async send(request) {
      const turns = inFlight.get(request.supplierId) ?? bulkhead(mostInFlight);
      inFlight.set(request.supplierId, turns);
      return turns.executionSlots > 0 ? turns.execute(() => post(request)) : { status: 'busy' };
    },
  };
}

function failed(cause: string): WebhookOutcome {
  return { status: 'failed', cause };
}
