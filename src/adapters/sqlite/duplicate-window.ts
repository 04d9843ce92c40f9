import { LRUCache } from 'lru-cache';

const idsRemembered = 10_000;

/** The ids lately sent to one destination. Consumers cope with the repeats that it forgets. */
export class DuplicateWindow {
  readonly #windowMs: number;
  readonly #sentAt = new LRUCache<string, number>({ max: idsRemembered });

  constructor(windowSeconds = 0) {
    this.#windowMs = windowSeconds * 1000;
  }

  admits(messageId: string): boolean {
    const now = Date.now();
    if (now < (this.#sentAt.peek(messageId) ?? -Infinity) + this.#windowMs) return false;
    if (this.#windowMs > 0) this.#sentAt.set(messageId, now);
    return true;
  }

  /** Otherwise the sender's retry would be dropped as a repeat of what was never stored. */
  forget(messageId: string): void {
    this.#sentAt.delete(messageId);
  }
}
