import { stringify } from 'csv-stringify/sync';
import { keyIn, longestPage, type Page } from '../kernel/slices/paging.ts';
import type { Query } from '../kernel/slices/query.ts';
import type { Response } from './exchange.ts';

type Listed = Pick<Page<unknown>, 'items'> & Partial<Page<unknown>>;

/** An export starts at the beginning, whatever page the address names. */
export const firstPage = { limit: longestPage, cursor: undefined };

/** Streams a list a page at a time, so its length costs no memory. */
export function csvResponse(
  { name, csv }: Query,
  first: Listed,
  pageAfter: (cursor: string) => Promise<Listed>,
): Response {
  const options = {
    columns: csv?.columns,
    escape_formulas: true,
    record_delimiter: 'windows',
    // A spreadsheet in another locale splits at these, and would start a cell inside the text.
    quoted_match: /[;\t\r\n]/,
    cast: { boolean: String },
  } as const;

  async function* lines(): AsyncGenerator<Uint8Array> {
    // Without the mark, Excel reads UTF-8 as the system's own code page.
    yield Buffer.from(stringify(first.items, { ...options, header: true, bom: true }));
    for (let page = first; page.next;) {
      page = await pageAfter(keyIn(page.next));
      yield Buffer.from(stringify(page.items, options));
    }
  }

  const headers = {
    'content-type': 'text/csv; charset=utf-8',
    'content-disposition': `attachment; filename="${name}.csv"`,
  };
  return { status: 200, headers, body: lines() };
}
