import type { Kernel } from '../../kernel/kernel.ts';
import type { Query } from '../../kernel/slices/query.ts';
import { Refusal } from '../../kernel/slices/refusal.ts';
import type { Call } from '../exchange.ts';
import { Problem, refusalProblem } from '../problems.ts';
import { EventStream } from './event-stream.ts';
import { liveLimits, type LiveLimits } from './limits.ts';
import type { Watcher } from './watch.ts';
import { Watches } from './watches.ts';

export const resumeHeader = 'Last-Event-ID';
const later = { headers: { 'retry-after': '5' } };

/** Admits readers to this instance's event streams, and sees them out. */
export class LiveQueries {
  readonly #limits: LiveLimits;
  readonly #watches: Watches;
  readonly #open = new Set<Watcher>();
  readonly #openByCaller = new Map<string, number>();
  #isStopped = false;

  constructor(kernel: Kernel, limits = liveLimits) {
    this.#limits = limits;
    this.#watches = new Watches(kernel, limits.tickMs);
  }

  /** Resolves once there is a first value. Until then, a failure can still be the response's status. */
  open(query: Query, input: Record<string, unknown>, call: Call): Promise<EventStream> {
    const { caller, expiresAt, request } = call;
    const { longestLifeMs, heartbeatMs } = this.#limits;
    return new Promise((resolve, reject) => {
      this.#checkRoom(caller.sub);
      const stream = new EventStream({
        lastId: request.headers.get(resumeHeader),
        // Readers who came together do not all come back together.
        endsAt: Math.min(expiresAt, Date.now() + longestLifeMs * (1 - Math.random() / 10)),
        heartbeatMs,
        onEnd: () => {
          leave();
          this.#open.delete(watcher);
          this.#count(caller.sub, -1);
          resolve(stream);
        },
      });
      const watcher: Watcher = {
        caller,
        show(frame) {
          stream.show(frame);
          resolve(stream);
        },
        dismiss(reason) {
          reject(reason instanceof Refusal ? refusalProblem(reason, query.refusals) : reason);
          stream.end();
        },
        goAlone: () => {
          leave();
          leave = this.#watches.join({ query, input, audience: caller }, watcher);
        },
      };
      this.#open.add(watcher);
      this.#count(caller.sub, 1);
      const audience = { isStaff: caller.isStaff };
      let leave = this.#watches.join({ query, input, audience }, watcher);
    });
  }

  stop(): void {
    this.#isStopped = true;
    const reason = stopping();
    for (const watcher of this.#open) watcher.dismiss(reason);
  }

  #checkRoom(sub: string): void {
    const { mostStreams, mostStreamsOfCaller } = this.#limits;
    if (this.#isStopped) throw stopping();
    if ((this.#openByCaller.get(sub) ?? 0) >= mostStreamsOfCaller) {
      throw new Problem('rate_limited', `You have ${mostStreamsOfCaller} streams open.`, later);
    }
    if (this.#open.size >= mostStreams) {
      throw new Problem('overloaded', 'Too many streams are open. Try again shortly.', later);
    }
  }

  #count(sub: string, change: number): void {
    const count = (this.#openByCaller.get(sub) ?? 0) + change;
    if (count > 0) this.#openByCaller.set(sub, count);
    else this.#openByCaller.delete(sub);
  }
}

function stopping(): Problem {
  return new Problem('unavailable', 'This instance is stopping. Try again.');
}
