import type { z } from 'zod';
import { cursorAfter, paging, sortable, type Page } from '../../kernel/index.ts';

export type Paging = z.output<typeof paging>;

/** The key of a row in a list that is in order of time: an ISO instant, or epoch milliseconds. */
export function keyByTime(at: string | number, id: string): string {
  return `${sortable(typeof at === 'string' ? Date.parse(at) : at)}.${id}`;
}

export async function mapPage<Row, Item>(
  { items, next }: Page<Row>,
  show: (row: Row) => Promise<Item>,
): Promise<Page<Item>> {
  return { items: await Promise.all(items.map(show)), next };
}

/** For a list whose cursor counts the items before it. */
export const countedPaging = paging.refine(({ cursor = '0' }) => /^\d{1,15}$/.test(cursor), {
  path: ['cursor'],
  error: 'Use the "next" of the page before',
});

/** One page of a whole list, by `countedPaging`. */
export function countedPage<Item>(
  all: readonly Item[],
  { cursor = '0', limit }: Paging,
): Page<Item> {
  const end = Number(cursor) + limit;
  const next = all.length > end ? cursorAfter(String(end)) : null;
  return { items: all.slice(Number(cursor), end), next };
}
