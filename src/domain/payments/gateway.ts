import { port } from '../../kernel/index.ts';

/** `unknown`: the request may or may not have taken effect, and only a look-up can tell. */
export type GatewayOutcome =
  | {
      readonly status: 'approved';
      readonly transactionId: string;
      /** From a look-up: the ids of any other approved transactions under the reference. */
      readonly duplicates?: readonly string[];
    }
  | { readonly status: 'declined'; readonly transactionId: string }
  | {
      readonly status: 'unknown';
      readonly cause: string;
      /** The gateway is working, and found fault with this one request. */
      readonly isRejected?: true;
    };

/** From a look-up, `absent` is final only after the deadline. From a request, it was never sent. */
export type LookUpOutcome = GatewayOutcome | { readonly status: 'absent' };

export interface Charge {
  readonly reference: string;
  readonly amount: number;
  readonly currency: string;
  readonly token: string;
}

export interface Refund {
  readonly reference: string;
  /** Of the charge. */
  readonly transactionId: string;
  readonly amount: number;
}

/** The card gateway. It does not deduplicate, so an adapter never retries; nor does it reject. */
export interface Gateway {
  /** A request shows in the look-up within this time of being sent, or never takes effect. */
  readonly deadlineMs: number;
  charge(charge: Charge): Promise<LookUpOutcome>;
  refund(refund: Refund): Promise<LookUpOutcome>;
  findCharge(reference: string): Promise<LookUpOutcome>;
  findRefund(reference: string): Promise<LookUpOutcome>;
  /** Waybill adds this, with the breaker that it puts round any gateway. */
  breaker?(): 'closed' | 'open' | 'halfOpen';
}

export const gateway = port<Gateway>('gateway');
