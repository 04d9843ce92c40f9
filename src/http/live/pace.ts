const requestsPerTick = 2;
const fewestTicks = 2;
const mostTicks = 32;
const watchesAtFullPace = 500;

const msPerRequest = 5;
/** A store that answers at once, as SQLite does, need only be left most of the time. */
const restPerMsSpent = 10;
const msPerReader = 0.2;
const leastCostMs = 10;
const burstMs = 1000;

/** How often a watch may be evaluated, given what it cost last time. */
export class Pace {
  #ticks = fewestTicks;
  #paidUntil = 0;

  /** `readers` were sent a new value. One change often brings another, so the next poll is sooner. */
  spent(requests: number, elapsedMs: number, readers: number): void {
    const ticks = Math.min(mostTicks, powerOfTwo(requests / requestsPerTick));
    this.#ticks = Math.max(fewestTicks, readers > 0 ? ticks / 4 : ticks);
    const readingMs = Math.min(requests * msPerRequest, elapsedMs * restPerMsSpent);
    const costMs = Math.max(leastCostMs, readingMs + readers * msPerReader);
    // Newcomers are served without a pause, and must not run up a debt that delays the next change.
    const now = performance.now();
    this.#paidUntil = Math.min(Math.max(this.#paidUntil, now), now + burstMs) + costMs;
  }

  /** Zero for a burst of writes. Under a storm, the cost of the evaluation before. */
  get delayMs(): number {
    return Math.max(0, this.#paidUntil - burstMs - performance.now());
  }

  /** Intervals are powers of two, so that the polls of one address coincide and share their reads. */
  pollsAt(tick: number, watches: number): boolean {
    return tick % (this.#ticks * powerOfTwo(watches / watchesAtFullPace)) === 0;
  }
}

function powerOfTwo(atLeast: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, atLeast)));
}
