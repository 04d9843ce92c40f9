import { digest } from '../../kernel/support/digest.ts';

export const eventStreamType = 'text/event-stream';

const retry = Buffer.from('retry: 1000\n');
const heartbeat = Buffer.from(':\n\n');

/** One value as it is sent, made once for all its readers. */
export interface Frame {
  /** Of the content, so that it means the same on every instance. */
  readonly id: string;
  readonly bytes: Uint8Array;
}

export function frameOf(value: unknown): Frame {
  const json = JSON.stringify(value);
  const id = digest(json);
  return { id, bytes: Buffer.from(`id: ${id}\ndata: ${json}\n\n`) };
}

interface Terms {
  /** Of the value that the client has already. */
  readonly lastId: string | null;
  readonly endsAt: number;
  readonly heartbeatMs: number;
  readonly onEnd: () => void;
}

/**
 * The body of one response. It holds only the latest value, however slowly it is read. It is no
 * generator, because a generator cannot be ended while it waits.
 */
export class EventStream implements AsyncIterableIterator<Uint8Array, undefined> {
  readonly #terms: Terms;
  readonly #life: NodeJS.Timeout;
  readonly #pulse: NodeJS.Timeout;
  #latest: Frame | undefined;
  #sentId: string | null;
  #hasBegun = false;
  #hasEnded = false;
  #resume: (() => void) | undefined;

  constructor(terms: Terms) {
    this.#terms = terms;
    this.#sentId = terms.lastId;
    this.#life = setTimeout(this.end, terms.endsAt - Date.now());
    this.#pulse = setInterval(() => this.#resume?.(), terms.heartbeatMs);
  }

  show(frame: Frame): void {
    this.#latest = frame;
    if (frame.id !== this.#sentId) this.#resume?.();
  }

  /** What has not been sent yet never will be. */
  readonly end = (): void => {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    clearTimeout(this.#life);
    clearInterval(this.#pulse);
    this.#terms.onEnd();
    this.#resume?.();
  };

  async next(): Promise<IteratorResult<Uint8Array, undefined>> {
    if (this.#hasBegun && !this.#hasEnded && !this.#unsent()) {
      await new Promise<void>((resolve) => (this.#resume = resolve));
    }
    // A timer can be late, and the token must not outlive its expiry.
    if (Date.now() >= this.#terms.endsAt) this.end();
    if (this.#hasEnded) return { done: true, value: undefined };

    const { id = this.#sentId, bytes = heartbeat } = this.#unsent() ?? {};
    const value = this.#hasBegun ? bytes : Buffer.concat([retry, bytes]);
    this.#sentId = id;
    this.#hasBegun = true;
    return { done: false, value };
  }

  return(): Promise<IteratorResult<Uint8Array, undefined>> {
    this.end();
    return this.next();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #unsent(): Frame | undefined {
    return this.#latest?.id === this.#sentId ? undefined : this.#latest;
  }
}
