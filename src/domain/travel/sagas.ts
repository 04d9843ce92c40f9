import { port, type Trace } from '../../kernel/index.ts';
import type { FailureReason } from './booking.ts';

/** What a saga hears: that something it asked for went well, or why it did not. */
export interface Signal {
  readonly failure?: FailureReason;
}

/** Each has a name of its own, so that no wait can swallow another's signal. */
export const signals = {
  allocated: (hold: string): string => `allocated.${hold}`,
  released: (hold: string): string => `released.${hold}`,
  paid: 'paid',
};

export interface Sagas {
  /** Does nothing if the booking's saga is running. */
  start(bookingId: string, trace: Trace): Promise<void>;
  /** Does nothing if the booking's saga has ended or is lost. */
  signal(bookingId: string, name: string, signal: Signal): Promise<void>;
  /** When the booking's saga last took a step. Undefined if it is not running. */
  lastActiveAt(bookingId: string): Promise<number | undefined>;
  end(bookingId: string): Promise<void>;
}

export const sagas = port<Sagas>('sagas');
