import { Agenda } from './agenda.ts';

const realImmediate = setImmediate;

/** Node runs every pending promise callback between two immediates, even of one turn of its loop. */
const stepsPerTurn = 256;

/** Something with a clock of its own, that can die. */
export interface Machine {
  readonly name: string;
  isAlive: boolean;
  skewMs: number;
}

export interface Task {
  readonly at: number;
  readonly order: number;
  readonly machine: Machine;
  /** Undefined once it is cancelled. */
  run: (() => void) | undefined;
}

/**
 * Runs one task at a time in virtual time, each with all the promise callbacks that it sets off.
 * Machines reach each other only through tasks, so all of that work is the current machine's.
 */
export class Scheduler {
  /** Azure, the outside services and the users. Its clock is the true one. */
  readonly outside: Machine = { name: 'outside', isAlive: true, skewMs: 0 };
  current = this.outside;
  now: number;
  steps = 0;
  readonly #agenda = new Agenda<Task>();
  #order = 0;
  #resting: { horizonMs: number; wake(): void } | undefined;

  constructor(startsAt: number) {
    this.now = startsAt;
  }

  after(delayMs: number, machine: Machine, run: () => void): Task {
    const at = this.now + Math.max(0, Math.ceil(delayMs));
    const task = { at, order: this.#order++, machine, run };
    this.#agenda.add(task);
    return task;
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, this.current, resolve));
  }

  /** Resolves once nothing is due within the horizon. */
  rest(horizonMs: number): Promise<void> {
    return new Promise((wake) => (this.#resting = { horizonMs, wake }));
  }

  /** Runs tasks until `main` ends. What is left over never runs. */
  run(main: () => Promise<void>, mostSteps: number): Promise<void> {
    let hasEnded = false;
    const ended = new Promise<void>((resolve, reject) => {
      const step = () => {
        if (hasEnded) return;
        try {
          if (++this.steps > mostSteps) {
            throw new Error(`It is not at rest after ${mostSteps} steps.`);
          }
          this.#step();
        } catch (error) {
          reject(error);
        }
      };
      const turn = () => {
        if (hasEnded) return;
        for (let count = 0; count < stepsPerTurn; count++) realImmediate(step);
        realImmediate(turn);
      };
      this.after(0, this.outside, () => main().then(resolve, reject));
      turn();
    });
    return ended.finally(() => (hasEnded = true));
  }

  #step(): void {
    const agenda = this.#agenda;
    while (agenda.first && !(agenda.first.run && agenda.first.machine.isAlive)) agenda.dropFirst();
    const task = agenda.first;
    const resting = this.#resting;
    if (resting && (!task || task.at > this.now + resting.horizonMs)) {
      this.#resting = undefined;
      this.current = this.outside;
      return resting.wake();
    }
    if (!task) throw new Error('Everything waits, and nothing is due.');
    agenda.dropFirst();
    this.now = task.at;
    this.current = task.machine;
    task.run?.();
  }
}
