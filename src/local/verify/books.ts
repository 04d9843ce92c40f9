import type { Recorded } from '../../kernel/index.ts';
import type { Finding, Findings } from './findings.ts';

/** Something that two streams must agree on, such as what a wallet paid for one payment. */
export interface Entry {
  readonly check: Finding['check'];
  /** The stream whose outcome says what is due. */
  readonly dueBy: string;
  /** The stream that should have moved as much. */
  readonly movedIn: string;
  readonly what: string;
}

/** Whether a stream has come to its outcome, and its last event. */
export type Outcome = (
  stream: string,
) => Promise<{ isSettled: boolean; ending: readonly Recorded[] }>;

/** Double-entry books. An entry is dropped as soon as it balances, so only the open ones take memory. */
export class Books {
  readonly #open = new Map<string, { entry: Entry; excess: bigint }>();

  due(entry: Entry, amount: number): void {
    this.moved(entry, -amount);
  }

  moved(entry: Entry, amount: number): void {
    const key = `${entry.dueBy} ${entry.movedIn} ${entry.what}`;
    const excess = (this.#open.get(key)?.excess ?? 0n) + BigInt(amount);
    if (excess === 0n) this.#open.delete(key);
    else this.#open.set(key, { entry, excess });
  }

  async close(findings: Findings, outcomeOf: Outcome): Promise<void> {
    for (const { entry, excess } of this.#open.values()) {
      const { check, dueBy, movedIn, what } = entry;
      const { isSettled, ending } = await outcomeOf(dueBy);
      const by = excess > 0n ? `${excess} more` : `${-excess} less`;
      const detail = `${what} ${by} than ${dueBy} accounts for`;
      if (ending.length === 0) findings.damage(check, movedIn, `${detail}, which is missing`);
      else if (isSettled) findings.owed(ending, check, movedIn, detail);
      else findings.inFlight++;
    }
  }
}
