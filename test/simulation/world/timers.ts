import { Cron } from 'croner';
import type { Fleet } from './fleet.ts';
import type { Instance } from './instance.ts';
import type { Stage } from './stage.ts';

const nextRuns = new Map<string, number>();

/** Every run meets the same times, and working them out is slow. */
function nextRun(schedule: string, now: number): number {
  const second = now - (now % 1000);
  const key = `${schedule} ${second}`;
  const next =
    nextRuns.get(key) ?? Number(new Cron(schedule, { utcOffset: 0 }).nextRun(new Date(second)));
  nextRuns.set(key, next);
  return next;
}

/** Fires each timer function on its schedule, on one instance at a time. */
export class Timers {
  readonly #stage: Stage;
  readonly #fleet: Fleet;
  readonly #schedules: [name: string, schedule: string][];
  #isOn = true;

  constructor(stage: Stage, fleet: Fleet, anyInstance: Instance) {
    this.#stage = stage;
    this.#fleet = fleet;
    this.#schedules = anyInstance
      .ofType('timerTrigger')
      .map(({ name, trigger }) => [name, String('schedule' in trigger && trigger.schedule)]);
    for (const [name, schedule] of this.#schedules) void this.#keep(name, schedule);
  }

  /** Lets time be skipped: timers would otherwise fire all through the simulated months. */
  stop(): void {
    this.#isOn = false;
  }

  async fireEachOnce(): Promise<void> {
    await Promise.all(this.#schedules.map(([name]) => this.#fire(name)));
  }

  async #keep(name: string, schedule: string): Promise<void> {
    const { scheduler } = this.#stage;
    for (;;) {
      await scheduler.sleep(nextRun(schedule, scheduler.now) - scheduler.now);
      if (!this.#isOn) return;
      await this.#fire(name);
    }
  }

  #fire(name: string): Promise<unknown> {
    return this.#fleet.invoke((instance) => {
      this.#stage.tell(() => `timer ${name}`);
      return instance.invoker.attemptWithRetries(instance.named(name), {});
    });
  }
}
