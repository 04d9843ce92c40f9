import { addDays, instantOf, msPerDay } from '../../shared/dates.ts';

/** Epoch milliseconds: `from` is included and `to` is not. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** How far the gateway's clock may be from ours. */
const marginMs = 5000;

/** The time that a file speaks for: each of its dates, from midnight to midnight at the gateway. */
export class Coverage {
  /** Days that follow one another make one span. */
  readonly spans: Span[] = [];
  readonly #timeZone: string;
  readonly #receivedAt: number;

  constructor(file: { days: readonly string[]; timeZone: string; receivedAt: number }) {
    this.#timeZone = file.timeZone;
    this.#receivedAt = file.receivedAt;
    for (const day of file.days) {
      const { from, to } = this.#spanOf(day);
      const joined = this.spans.at(-1)?.to === from ? this.spans.pop() : undefined;
      this.spans.push({ from: joined?.from ?? from, to });
    }
  }

  /** Whether the file should have a transaction that the gateway made at some point in this time. */
  expects({ from, to }: Span): 'yes' | 'no' | 'perhaps' {
    if (to > this.#receivedAt) return 'no';
    const [earliest, latest] = [from - marginMs, to + marginMs];
    const span = this.spans.find((span) => span.from <= latest && earliest < span.to);
    if (!span) return 'no';
    return span.from <= earliest && latest < span.to ? 'yes' : 'perhaps';
  }

  /** A gateway may book a transaction a day before or after the one on which we made it. */
  isNear(day: string, made: Span): boolean {
    const { from, to } = this.#spanOf(day);
    return from - msPerDay <= made.to && made.from < to + msPerDay;
  }

  #spanOf(day: string): Span {
    const midnight = (of: string): number => instantOf(of, '00:00', this.#timeZone);
    return { from: midnight(day), to: midnight(addDays(day, 1)) };
  }
}
