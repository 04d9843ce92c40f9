import { z } from 'zod';
import {
  aggregate,
  digest,
  PermanentError,
  type Actor,
  type Reader,
} from '../../../kernel/index.ts';
import { chunksOf } from '../../shared/collections.ts';

/** Even at three bytes a character, a part fits one commit. */
const mostCharacters = 64_000;
const storedAtOnce = 8;

/** A long list as JSON arrays of a bounded size. As bytes, it keeps the heap from growing. */
export class Packed<Item> {
  readonly #parts: Buffer[] = [];
  #open: string[] = [];
  #characters = 0;

  add(item: Item): void {
    const text = JSON.stringify(item);
    if (this.#characters + text.length > mostCharacters) this.#close();
    this.#open.push(text);
    this.#characters += text.length + 1;
  }

  get parts(): readonly Buffer[] {
    this.#close();
    return this.#parts;
  }

  /** Gives the items back a part at a time, and lets go of each part. */
  *drain(): Generator<Item[]> {
    this.#close();
    for (let part; (part = this.#parts.shift());) yield JSON.parse(part.toString()) as Item[];
  }

  #close(): void {
    if (this.#open.length > 0) this.#parts.push(Buffer.from(`[${this.#open.join()}]`));
    this.#open = [];
    this.#characters = 0;
  }
}

const content = z.object({ text: z.string() });

/**
 * Rows of a file, or breaks. It is named by its content, so work that is repeated after a crash
 * stores nothing twice. The text stays out of the state, and so out of the cache.
 */
export const part = aggregate('reconciliation-part', {
  events: { ReconciliationPartStored: content },
  initial: { isStored: false },
  evolve: { ReconciliationPartStored: () => ({ isStored: true }) },
});

export const storePart = part.command('store', {
  input: content.strict(),
  creates: 'ifMissing',
  owner: () => null,
  decide: ({ isStored }, data) => (isStored ? [] : [{ type: 'ReconciliationPartStored', data }]),
});

export const partId = (bytes: Buffer): string => digest(bytes.toString());

export async function storeParts(parts: readonly Buffer[], { send }: Actor): Promise<void> {
  for (const batch of chunksOf(parts, storedAtOnce)) {
    await Promise.all(
      batch.map((bytes) => send(storePart, partId(bytes), { text: bytes.toString() })),
    );
  }
}

export async function readPart<Item>(id: string, { system }: Reader): Promise<Item[]> {
  const [stored] = await system.events(part.category, id, 0, 1);
  if (!stored) throw new PermanentError('malformed', `The part ${id} is not stored.`);
  return JSON.parse(content.parse(stored.data).text) as Item[];
}
