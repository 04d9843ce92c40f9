import type { Gateway, LookUpOutcome } from '../../../src/domain/payments/gateway.ts';
import type { Network } from './network.ts';
import { minutes, type Stage } from './stage.ts';

export interface Transaction {
  readonly type: 'charge' | 'refund';
  readonly transactionId: string;
  readonly reference: string;
  readonly status: 'approved' | 'declined';
  readonly amount: number;
  readonly currency: string;
  /** Of a refund: the charge that it pays back. */
  readonly chargeId?: string;
  /** The gateway's own slip, and no second request. */
  readonly isDouble?: true;
  readonly madeAt: number;
  readonly shownAt: number;
}

type Order = Omit<Transaction, 'transactionId' | 'madeAt' | 'shownAt'>;

const unknown = (cause: string) => ({ status: 'unknown', cause }) as const;

/** It never deduplicates, and keeps one promise: a request shows by its deadline, or has no effect. */
export class CardGateway implements Gateway {
  readonly deadlineMs: number;
  readonly books: Transaction[] = [];
  readonly #stage: Stage;
  readonly #network: Network;
  #downUntil = 0;

  constructor(stage: Stage, network: Network) {
    this.deadlineMs = stage.settings.gatewayDeadlineMs;
    this.#stage = stage;
    this.#network = network;
  }

  charge: Gateway['charge'] = ({ token, ...charge }) => {
    const status = token.includes('declined') ? 'declined' : 'approved';
    return this.#post({ type: 'charge', status, ...charge });
  };

  refund: Gateway['refund'] = ({ transactionId: chargeId, ...refund }) => {
    const { currency = '' } = this.books.find((made) => made.transactionId === chargeId) ?? {};
    const status = this.#stage.faults.strikes('gateway: refund declined') ? 'declined' : 'approved';
    return this.#post({ type: 'refund', status, chargeId, currency, ...refund });
  };

  findCharge = (reference: string) => this.#find('charge', reference);

  findRefund = (reference: string) => this.#find('refund', reference);

  #post(order: Order): Promise<LookUpOutcome> {
    const stage = this.#stage;
    const { scheduler, faults } = stage;
    const deadline = scheduler.now + this.deadlineMs;
    const shortlyBeforeDeadline = () => deadline - stage.delayUpTo(deadline - scheduler.now);
    const make = () => {
      const isHidden = faults.strikes('gateway: hidden from look-ups');
      const shownAt = isHidden ? shortlyBeforeDeadline() : scheduler.now;
      const made = this.#enter(order, shownAt);
      if (made.status === 'approved' && made.type === 'charge') {
        if (faults.strikes('gateway: charged twice')) {
          this.#enter({ ...order, isDouble: true }, shownAt);
        }
      }
      return { status: made.status, transactionId: made.transactionId };
    };
    const silence = async () => {
      await scheduler.sleep(stage.delayUpTo(deadline - scheduler.now));
      return unknown('no answer');
    };
    return this.#network.carry(async () => {
      if (this.#isDown()) return unknown('the gateway answered with status 503');
      if (faults.strikes('gateway: request rejected')) {
        return { ...unknown('status 422'), isRejected: true };
      }
      if (faults.strikes('gateway: request lost')) return silence();
      if (faults.strikes('gateway: done at its deadline')) {
        scheduler.after(shortlyBeforeDeadline() - scheduler.now, scheduler.outside, make);
        return silence();
      }
      if (faults.strikes('gateway: slow')) {
        await scheduler.sleep(shortlyBeforeDeadline() - scheduler.now);
      }
      const outcome = make();
      return faults.strikes('gateway: reply lost') ? silence() : outcome;
    }, 'instance: crash around the gateway');
  }

  #enter(order: Order, shownAt: number): Transaction {
    const transactionId = `txn-${this.books.length + 1}`;
    const made = { ...order, transactionId, madeAt: this.#stage.scheduler.now, shownAt };
    this.books.push(made);
    this.#stage.tell(() => `gateway enters ${JSON.stringify(made)}`);
    return made;
  }

  #find(type: Transaction['type'], reference: string): Promise<LookUpOutcome> {
    const stage = this.#stage;
    const { scheduler, faults } = stage;
    return this.#network.carry(async () => {
      if (this.#isDown() || faults.strikes('gateway: look-up failed')) return unknown('not JSON');
      const shown = this.books.filter(
        (made) =>
          made.type === type && made.reference === reference && made.shownAt <= scheduler.now,
      );
      stage.tell(() => `gateway shows ${shown.length} for ${reference}`);
      if (faults.strikes('gateway: slow')) await scheduler.sleep(stage.delayUpTo(this.deadlineMs));
      const [approved, ...duplicates] = shown
        .filter(({ status }) => status === 'approved')
        .map(({ transactionId }) => transactionId);
      if (approved) return { status: 'approved', transactionId: approved, duplicates };
      return shown[0]
        ? { status: 'declined', transactionId: shown[0].transactionId }
        : { status: 'absent' };
    });
  }

  #isDown(): boolean {
    const { scheduler, faults } = this.#stage;
    if (faults.strikes('gateway: outage')) {
      this.#downUntil = scheduler.now + this.#stage.delayUpTo(3 * minutes);
    }
    return faults.isOn && scheduler.now < this.#downUntil;
  }
}
