import { setTimeout as sleep } from 'node:timers/promises';
import { storeLimits } from '../ports/store.ts';
import { UnavailableError } from './errors.ts';

const longestLane = 10_000;
const mostConflicts = 20;

export interface Waiting<Job, Result> {
  readonly job: Job;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Settles what it can of a batch, and gives back those that must lead the next one. */
type Work<Job, Result> = (
  partition: string,
  batch: [Waiting<Job, Result>, ...Waiting<Job, Result>[]],
) => Promise<Waiting<Job, Result>[]>;

/**
 * One queue for each partition. Jobs that arrive while a batch is being written go out together in
 * the next, so a hot partition needs fewer requests a job, and its writers never conflict.
 */
export class Lanes<Job, Result> {
  readonly #lanes = new Map<string, Waiting<Job, Result>[]>();
  readonly #work: Work<Job, Result>;
  readonly #gathers: boolean;

  /** `gathers`: even the first batch waits for the jobs that arrive together with its first. */
  constructor(work: Work<Job, Result>, { gathers = false } = {}) {
    this.#work = work;
    this.#gathers = gathers;
  }

  join(partition: string, job: Job): Promise<Result> {
    return new Promise((resolve, reject) => {
      const lane = this.#lanes.get(partition);
      if (!lane) void this.#drain(partition, [{ job, resolve, reject }]);
      else if (lane.length < longestLane) lane.push({ job, resolve, reject });
      else reject(new UnavailableError('Too many writes are waiting for one partition.'));
    });
  }

  /** Whether jobs are queued behind the batch that is being written. */
  isBusy(partition: string): boolean {
    return !!this.#lanes.get(partition)?.length;
  }

  async #drain(partition: string, lane: Waiting<Job, Result>[]): Promise<void> {
    this.#lanes.set(partition, lane);
    if (this.#gathers) await endOfBurst();
    for (let first = lane.shift(); first; first = lane.shift()) {
      const batch: Parameters<Work<Job, Result>>[1] = [first];
      batch.push(...lane.splice(0, storeLimits.writesPerBatch - 1));
      try {
        lane.unshift(...(await this.#work(partition, batch)));
      } catch (error) {
        for (const waiting of batch) waiting.reject(error);
      }
    }
    this.#lanes.delete(partition);
  }
}

let burst: Promise<void> | undefined;

/** Once every promise callback that is due has run, and before any timer or I/O. */
function endOfBurst(): Promise<void> {
  return (burst ??= new Promise((resolve) => {
    process.nextTick(() => {
      burst = undefined;
      resolve();
    });
  }));
}

/** After losing a race for a partition: jitter lets instances take turns, and the end is bounded. */
export async function giveWay(conflicts: number): Promise<void> {
  if (conflicts >= mostConflicts) throw new UnavailableError('The partition is too contended.');
  if (conflicts > 2) await sleep(Math.random() * conflicts * 5);
}
