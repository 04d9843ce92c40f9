import type { FeedPage } from '../ports/store.ts';
import { commitsInFeed } from '../writing/commits.ts';

/**
 * Under steady writes no page is empty. A walk has then gone far enough once each part of the feed,
 * in turn, has given a page that leaves nothing behind and is newer than this object.
 */
export class FeedEnd {
  readonly #since = new Date().toISOString();
  #partsPassed = 0;

  /** Some parts are passed. A walk that stopped now would have to count them again. */
  get isNear(): boolean {
    return this.#partsPassed > 0;
  }

  /** To be given every page, in order. */
  isReachedWith({ items, remaining, parts = 1 }: FeedPage): boolean {
    const isPast =
      remaining === 0 &&
      commitsInFeed(items).some(([first]) => first && first.occurredAt > this.#since);
    this.#partsPassed = isPast ? this.#partsPassed + 1 : 0;
    return this.#partsPassed >= parts;
  }
}
