import type { Request } from './exchange.ts';

const mostBytes = 64 * 1024 * 1024;
/** Roughly what a request holds besides its body, so 4,096 without one fit. */
const overheadBytes = 16 * 1024;
/** No more of a body is held at once: JSON may be no longer, and an upload is streamed. */
const mostHeldBytes = 64 * 1024;

/** Bounds the memory of the requests that are in progress. */
export class Intake {
  #bytes = 0;

  /** The request's share, to be released when it is answered. Undefined if there is no room. */
  admit({ headers }: Request): number | undefined {
    const length = headers.get('content-length');
    const declared = length === null && headers.get('content-type') ? Infinity : Number(length);
    const share = overheadBytes + (declared >= 0 ? Math.min(declared, mostHeldBytes) : 0);
    if (this.#bytes + share > mostBytes) return undefined;
    this.#bytes += share;
    return share;
  }

  release(share: number): void {
    this.#bytes -= share;
  }
}
