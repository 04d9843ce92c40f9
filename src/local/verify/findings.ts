import type { Recorded } from '../../kernel/index.ts';
import { streamName } from '../../kernel/slices/ids.ts';

export interface Finding {
  readonly check: 'versions' | 'outbox' | 'stock' | 'money' | 'views' | 'personal';
  /** A stream, or else a partition or a file. */
  readonly where: string;
  /** Never holds personal data. */
  readonly detail: string;
}

/** Whether the consumers may yet act on a stream, given its last event. */
export type IsInFlight = (last: Recorded) => boolean;

export const streamOf = ({ category, aggregateId }: Recorded): string =>
  streamName(category, aggregateId);

/** Sorts what is amiss into damage, and work that is still under way. */
export class Findings {
  found = 0;
  inFlight = 0;
  readonly #report: (finding: Finding) => void;
  readonly #isInFlight: IsInFlight;
  readonly #parked = new Set<string>();
  readonly #undecided: { finding: Finding; causes: string[] }[] = [];

  constructor(report: (finding: Finding) => void, isInFlight: IsInFlight) {
    this.#report = report;
    this.#isInFlight = isInFlight;
  }

  damage(check: Finding['check'], where: string, detail: string): void {
    this.found++;
    this.#report({ check, where, detail });
  }

  /** Damage, unless a message of one of the streams that end in `causes` is on its way or parked. */
  owed(causes: readonly Recorded[], check: Finding['check'], where: string, detail: string): void {
    if (causes.some(this.#isInFlight)) this.inFlight++;
    else this.#undecided.push({ finding: { check, where, detail }, causes: causes.map(streamOf) });
  }

  noteParked(stream: string): void {
    this.#parked.add(stream);
  }

  /** For when every dead letter has been seen. */
  close(): void {
    for (const { finding, causes } of this.#undecided.splice(0)) {
      if (causes.some((stream) => this.#parked.has(stream))) this.inFlight++;
      else this.damage(finding.check, finding.where, finding.detail);
    }
  }
}
