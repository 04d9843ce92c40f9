import { z } from 'zod';
import {
  cursorAfter,
  digest,
  pageOf,
  paging,
  projection,
  query,
  type Reader,
} from '../../../kernel/index.ts';
import { date, daysByMonth, spansAtMost } from '../../shared/dates.ts';
import { type Paging } from '../../shared/lists.ts';
import { money, sum } from '../../shared/money.ts';
import { normalised, text } from '../../shared/text.ts';
import { longestStay } from '../booking.ts';
import { inventory, partsOf } from '../inventory.ts';
import { offerSummary, stockChanges, stockOn, unopened } from '../month.ts';

/** One offer in one month. */
interface Row extends z.output<typeof offerSummary> {
  readonly id: string;
  readonly days: Readonly<Record<string, readonly [available: number, price: number]>>;
}

/** A page may come back short, with a `next`, rather than scan without end. */
const mostReads = 10;
const offersPerRead = 200;

function partitionFor(location: string, month: string): string {
  return `${digest(normalised(location))}.${month}`;
}

export const offerSearch = projection('offer-search', {
  source: inventory,
  partitions({ aggregateId, data }) {
    const { location } = ('offer' in data ? data.offer : data) ?? {};
    return location ? [partitionFor(location, partsOf(aggregateId).month)] : [];
  },
  initial: unopened,
  evolve: stockChanges,
  rows(month, placement): Record<string, Row> {
    const { offer } = month;
    if (!offer) return {};
    const { offerId: id } = partsOf(placement.id);
    const days = Object.keys(month.days).map((date) => {
      const { available, price } = stockOn(month, date);
      return [date, [available, price ?? offer.price.amount]] as const;
    });
    return { [id]: { id, ...offer, days: Object.fromEntries(days) } };
  },
});

/** The next offers in order of id, each with its days in all the months. `end` is where to go on. */
async function readOffers(
  list: Reader['list'],
  partitions: readonly string[],
  page: Paging,
): Promise<{ offers: Row[]; end: string | undefined }> {
  const pages = await Promise.all(
    partitions.map((name) => list(offerSearch, { ...page, partitions: [name] })),
  );
  // Only up to the shortest page's end is every month known.
  const [end] = pages.flatMap(({ items, next }) => (next ? (items.at(-1)?.id ?? []) : [])).sort();
  const [first = [], ...later] = pages.map(({ items }) => items);
  const offers = new Map(first.filter(({ id }) => !end || id <= end).map((row) => [row.id, row]));
  for (const { id, days } of later.flat()) Object.assign(offers.get(id)?.days ?? {}, days);
  return { offers: [...offers.values()], end };
}

const found = offerSummary.extend({
  id: z.string(),
  available: z.int().describe('On its fullest day'),
  total: money,
});
type Found = z.output<typeof found>;

/** The offer, if it has room on every day. */
function match({ days, ...offer }: Row, dates: readonly string[], quantity: number): Found[] {
  const available = Math.min(...dates.map((day) => days[day]?.[0] ?? 0));
  const amount = quantity * sum(dates.map((day) => days[day]?.[1] ?? 0));
  if (available < quantity || !Number.isSafeInteger(amount)) return [];
  return [{ ...offer, available, total: { ...offer.price, amount } }];
}

export const searchOffers = query('searchOffers', {
  route: 'GET offers',
  summary: 'Find the offers at a place that have room on every day',
  access: 'signedIn',
  input: paging
    .extend({
      location: text(200).describe('Matched whole, whatever its case or spacing'),
      from: date,
      to: date,
      quantity: z.coerce.number().int().positive().default(1),
    })
    .check(spansAtMost(longestStay)),
  output: pageOf(found),
  async show({ location, quantity, limit, cursor: start, ...range }, { list }) {
    const months = daysByMonth(range);
    const dates = [...months.values()].flat();
    const partitions = [...months.keys()].map((month) => partitionFor(location, month));
    const items: Found[] = [];
    let cursor = start;
    let reads = 0;
    do {
      const page = { cursor, limit: reads === 0 ? limit : offersPerRead };
      const { offers, end } = await readOffers(list, partitions, page);
      items.push(...offers.flatMap((offer) => match(offer, dates, quantity)));
      cursor = items.length > limit ? items[limit - 1]?.id : end;
    } while (cursor && items.length < limit && ++reads < mostReads);
    return { items: items.slice(0, limit), next: cursor ? cursorAfter(cursor) : null };
  },
});
