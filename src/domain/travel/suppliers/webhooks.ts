import { port } from '../../../kernel/index.ts';

export interface WebhookRequest {
  readonly supplierId: string;
  readonly url: string;
  /** It is signed with each of these secrets. */
  readonly secretNumbers: readonly number[];
  /** The same on every attempt. */
  readonly id: string;
  readonly payload: object;
}

export type WebhookOutcome =
  | { readonly status: 'delivered' }
  /** Nothing was sent, because too many requests to this supplier are unanswered. */
  | { readonly status: 'busy' }
  | { readonly status: 'failed'; readonly cause: string };

/** Secrets are derived behind this port, so the domain stores only their numbers. */
export interface Webhooks {
  readonly retryDelaysMs: readonly number[];
  secretOf(supplierId: string, secretNumber: number): string;
  send(request: WebhookRequest): Promise<WebhookOutcome>;
}

export const webhooks = port<Webhooks>('webhooks');
