import { setImmediate as nextTurn } from 'node:timers/promises';
import { context, ROOT_CONTEXT } from '@opentelemetry/api';
import type { Kernel } from '../../kernel/kernel.ts';
import { about } from '../../kernel/ports/logger.ts';
import type { Reader } from '../../kernel/slices/tools.ts';
import { digest } from '../../kernel/support/digest.ts';
import type { Subject } from './evaluation.ts';
import { sharingReads } from './readers.ts';
import { Watch, type Surroundings, type Watcher } from './watch.ts';

/** This instance's watches, one for each subject, and the clock that polls them. */
export class Watches {
  /** `phase` spreads the polls of different addresses over the ticks. */
  readonly #watches = new Map<string, { watch: Watch; phase: number }>();
  readonly #around: Surroundings;
  readonly #tickMs: number;
  #clock: NodeJS.Timeout | undefined;
  #tick = 0;
  #round: Promise<Reader> | undefined;

  constructor({ changes, reader, log }: Kernel, tickMs: number) {
    this.#tickMs = tickMs;
    this.#around = {
      changes,
      nextRound: () =>
        (this.#round ??= nextTurn().then(() => {
          this.#round = undefined;
          return sharingReads(reader);
        })),
      // Or its cost would be put down to whichever request happened to wake it.
      detached: (work) => void context.with(ROOT_CONTEXT, work),
      report(error) {
        log.error({ ...about('live'), err: error }, 'A live query failed');
      },
    };
  }

  /** Gives back the way to leave, which may be taken more than once. */
  join(subject: Subject, watcher: Watcher): () => void {
    const address = digest(subject.query.name, subject.input);
    const key = address + JSON.stringify(subject.audience);
    const entry = this.#watches.get(key) ?? {
      watch: new Watch(subject, this.#around),
      phase: Buffer.from(address).reduce((sum, byte) => sum + byte),
    };
    this.#watches.set(key, entry);
    this.#clock ??= setInterval(this.#poll, this.#tickMs);
    entry.watch.add(watcher);

    return () => {
      entry.watch.remove(watcher);
      if (entry.watch.watchers.size > 0 || this.#watches.get(key) !== entry) return;
      this.#watches.delete(key);
      if (this.#watches.size > 0) return;
      clearInterval(this.#clock);
      this.#clock = undefined;
    };
  }

  readonly #poll = (): void => {
    this.#tick++;
    for (const { watch, phase } of this.#watches.values()) {
      if (watch.pace.pollsAt(this.#tick + phase, this.#watches.size)) watch.wake();
    }
  };
}
