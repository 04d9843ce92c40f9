import { z } from 'zod';
import { storeLimits } from '../ports/store.ts';

const longestKey = 200;
export const longestPage = 200;

const cursor = z
  .string()
  .transform(keyIn)
  .refine(
    (key) => key.length <= longestKey && storeLimits.name.test(key),
    'Use the "next" of the page before',
  );

/** The query string of a list. Once parsed, `cursor` is the key of the last item seen. */
export const paging = z.object({
  limit: z.coerce.number().int().min(1).max(longestPage).default(50),
  cursor: cursor.optional(),
});
export type Paging = z.output<typeof paging>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export function keyIn(cursor: string): string {
  return Buffer.from(cursor, 'base64url').toString();
}

/** Every item of a list, read a page at a time. */
export async function* allPages<Item>(
  read: (page: Paging) => Promise<Page<Item>>,
): AsyncGenerator<Item> {
  for (let cursor: string | undefined; ;) {
    const { items, next } = await read({ limit: longestPage, cursor });
    yield* items;
    if (next === null) return;
    cursor = keyIn(next);
  }
}

export function cursorAfter(key: string): string {
  return Buffer.from(key).toString('base64url');
}
