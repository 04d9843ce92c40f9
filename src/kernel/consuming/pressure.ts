import { setTimeout as sleep } from 'node:timers/promises';
import type { Backlog, Bus } from '../ports/bus.ts';
import type { Store } from '../ports/store.ts';

/** Reading a backlog costs 10 of a Standard namespace's 1,000 credits a second. */
const sampleEveryMs = 2000;
const sampleLifeMs = 5000;
/** Below this, an old message is one that is stuck, not a sign of load. */
const leastBacklog = 100;
const mostWaiting = 1000;
/** Times the age at which commands begin to wait. */
const patience = 4;
const lookEveryMs = 100;

/**
 * Holds commands back while some inboxes are behind. Callers that wait for their answers then slow
 * to the pace of the inboxes, and are not refused. While those keep up, nothing waits for a sample.
 */
export class Pressure {
  readonly #store: Store;
  readonly #bus: Bus;
  readonly #inboxes: readonly string[];
  readonly #mostAgeMs: number;
  readonly #startedAt = Date.now();
  #nextSampleAt = 0;
  #sampled = { ageMs: 0, until: 0 };
  #waiting = 0;

  constructor(store: Store, bus: Bus, inboxes: readonly string[], mostAgeMs: number) {
    this.#store = store;
    this.#bus = bus;
    this.#inboxes = inboxes;
    this.#mostAgeMs = mostAgeMs;
  }

  /** False: the command is to be shed, since the inboxes are far behind or too many wait already. */
  async admits(): Promise<boolean> {
    const longestMs = patience * this.#mostAgeMs;
    const deadline = Date.now() + longestMs;
    for (let ageMs = this.#ageMs(); ageMs > this.#mostAgeMs; ageMs = this.#ageMs()) {
      if (ageMs > longestMs || this.#waiting >= mostWaiting || Date.now() >= deadline) return false;
      this.#waiting++;
      await sleep(lookEveryMs);
      this.#waiting--;
    }
    return true;
  }

  #ageMs(): number {
    const now = Date.now();
    if (now >= this.#nextSampleAt) void this.#sample();
    return now < this.#sampled.until ? this.#sampled.ageMs : 0;
  }

  async #sample(): Promise<void> {
    this.#nextSampleAt = Infinity;
    const samples = await Promise.allSettled<Backlog>([
      this.#store.lag().then(({ pending, oldestAgeMs }) => ({ count: pending, oldestAgeMs })),
      ...this.#inboxes.map((inbox) => this.#bus.backlog(inbox)),
    ]);
    const ages = samples.map((sample) =>
      sample.status === 'fulfilled' && sample.value.count >= leastBacklog
        ? sample.value.oldestAgeMs
        : 0,
    );
    const now = Date.now();
    // Messages that grew old while the app was down say nothing of its pace.
    const ageMs = Math.min(Math.max(...ages), now - this.#startedAt);
    this.#sampled = { ageMs, until: now + sampleLifeMs };
    this.#nextSampleAt = now + sampleEveryMs;
  }
}
