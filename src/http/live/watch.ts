import type { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Person } from '../../kernel/slices/access.ts';
import { kernelRefusal, Refusal } from '../../kernel/slices/refusal.ts';
import type { Reader } from '../../kernel/slices/tools.ts';
import { UnavailableError } from '../../kernel/support/errors.ts';
import { evaluate, passes, type Evaluation, type Subject } from './evaluation.ts';
import type { Frame } from './event-stream.ts';
import { Pace } from './pace.ts';
import { recording } from './readers.ts';

export interface Watcher {
  readonly caller: Person;
  show(frame: Frame): void;
  /** With a refusal or an error. It leaves its watch. */
  dismiss(reason: Refusal | Error): void;
  /** It leaves for a watch of its own person. */
  goAlone(): void;
}

export interface Surroundings {
  readonly changes: EventEmitter;
  /** A reader whose reads all begin after this call. */
  nextRound(): Promise<Reader>;
  /** Starts work that belongs to no request. */
  detached(work: () => Promise<void>): void;
  report(error: unknown): void;
}

/** Keeps one subject's value current for all its watchers. Evaluations never overlap, so none is overtaken. */
export class Watch {
  readonly pace = new Pace();
  readonly watchers = new Set<Watcher>();
  readonly #subject: Subject;
  readonly #around: Surroundings;
  /** They are owed a value that was read after they came, as a plain GET's would be. */
  readonly #newcomers = new Set<Watcher>();
  readonly #listening = new Set<string>();
  #last: Evaluation | undefined;
  #isStale = false;
  #isRunning = false;
  #isFailing = false;
  #pause: NodeJS.Timeout | undefined;

  constructor(subject: Subject, around: Surroundings) {
    this.#subject = subject;
    this.#around = around;
  }

  add(watcher: Watcher): void {
    this.watchers.add(watcher);
    this.#newcomers.add(watcher);
    if (!this.#isRunning) this.#start();
  }

  remove(watcher: Watcher): void {
    this.watchers.delete(watcher);
    this.#newcomers.delete(watcher);
    if (this.watchers.size > 0) return;
    clearTimeout(this.#pause);
    this.#listenOnlyTo(new Set());
  }

  readonly wake = (): void => {
    this.#isStale = true;
    if (this.#isRunning || this.#pause) return;
    const { delayMs } = this.pace;
    if (delayMs === 0) this.#start();
    else this.#pause = setTimeout(this.#start, delayMs);
  };

  readonly #start = (): void => {
    this.#around.detached(() => this.#run());
  };

  async #run(): Promise<void> {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#isRunning = true;
    await this.#refresh(await this.#around.nextRound());
    this.#isRunning = false;
    if (this.#newcomers.size > 0) this.#start();
    else if (this.#isStale && this.watchers.size > 0) this.wake();
  }

  async #refresh(round: Reader): Promise<void> {
    this.#isStale = false;
    const arrived = [...this.#newcomers];
    const read = new Set<string>();
    const startedAt = performance.now();
    let [requests, sent] = [0, 0];
    const reader = recording(round, (cost, changes = []) => {
      requests += cost;
      for (const change of changes) this.#listenTo(change, read);
    });
    try {
      const evaluation = await evaluate(this.#subject, reader, (test) => this.#any(test));
      this.#isFailing = false;
      this.#listenOnlyTo(read);
      if (evaluation === 'personal') for (const watcher of this.watchers) watcher.goAlone();
      else sent = this.#deliver(evaluation, arrived);
    } catch (error) {
      this.#fail(error as Error, arrived);
    }
    this.pace.spent(requests, performance.now() - startedAt, sent);
  }

  /** Counts those who were given a change. */
  #deliver(evaluation: Evaluation, arrived: readonly Watcher[]): number {
    const { result, gates } = evaluation;
    const isChanged = !isDeepStrictEqual(evaluation, this.#last);
    this.#last = evaluation;
    for (const watcher of arrived) this.#newcomers.delete(watcher);
    for (const watcher of isChanged ? this.watchers : arrived) {
      if (this.#newcomers.has(watcher)) continue;
      if (!passes(watcher.caller, gates)) watcher.dismiss(kernelRefusal('not_found'));
      else if (result instanceof Refusal) watcher.dismiss(result);
      else watcher.show(result);
    }
    return isChanged ? this.watchers.size : 0;
  }

  /** Open streams sit out an outage in silence, and the next poll tries again. */
  #fail(error: Error, arrived: readonly Watcher[]): void {
    if (!this.#isFailing && this.watchers.size > this.#newcomers.size) this.#around.report(error);
    this.#isFailing = true;
    for (const watcher of error instanceof UnavailableError ? arrived : this.watchers) {
      watcher.dismiss(error);
    }
  }

  #any(test: (caller: Person) => boolean): boolean {
    for (const { caller } of this.watchers) if (test(caller)) return true;
    return false;
  }

  #listenTo(change: string, read: Set<string>): void {
    read.add(change);
    if (this.#listening.has(change) || this.watchers.size === 0) return;
    this.#listening.add(change);
    this.#around.changes.on(change, this.wake);
  }

  #listenOnlyTo(wanted: ReadonlySet<string>): void {
    for (const change of this.#listening) {
      if (wanted.has(change)) continue;
      this.#listening.delete(change);
      this.#around.changes.off(change, this.wake);
    }
  }
}
