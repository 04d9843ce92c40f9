import { z } from 'zod';
import { id, projection, shardOf, shards, type Reader } from '../../kernel/index.ts';
import { sortedBy } from '../shared/collections.ts';
import { date, type Days } from '../shared/dates.ts';
import { inventory, listing, partsOf, stockChanges, unopened } from '../travel/published.ts';
import { isWithin, monthKeys, monthlyTotals, monthsTallied, readTallies } from './daily-totals.ts';
import { eachDatedRow } from './dated-rows.ts';
import { range, report } from './report.ts';

const { kind } = listing.shape;
const offerName = z.object({ offerId: z.string(), title: z.string(), location: z.string(), kind });

/** One offer in one month. */
interface Row extends z.output<typeof offerName> {
  readonly nights: readonly (readonly [date: string, capacity: number, taken: number])[];
}

/** Totals give all the offers of a kind, however many there are. Rows give each on its own. */
export const occupancy = projection('occupancy', {
  source: inventory,
  partitions: ({ aggregateId }) => [shardOf(partsOf(aggregateId).offerId)],
  initial: unopened,
  evolve: stockChanges,
  rows({ offer, days }, placement): Record<string, Row> {
    if (!offer) return {};
    const { offerId, month } = partsOf(placement.id);
    const { title, location, kind } = offer;
    const nights = Object.entries(days)
      .map(([date, { capacity, taken }]) => [date, capacity, taken] as const)
      .filter(([, capacity, taken]) => capacity + taken > 0);
    return { [`${month}.${offerId}.nights`]: { offerId, title, location, kind, nights } };
  },
  totals({ offer, days }) {
    if (!offer) return {};
    const tallies = Object.entries(days).map(([date, { capacity, taken }]) => {
      return { date, group: offer.kind, figures: { capacity, taken } };
    });
    return monthlyTotals('nights', tallies);
  },
});

const usage = z.object({
  capacity: z.int(),
  taken: z.int().describe('Held or sold'),
  rate: z
    .number()
    .nullable()
    .describe('Taken over capacity, to four places. Null with no capacity'),
});

function usageOf(capacity: number, taken: number): z.output<typeof usage> {
  const rate = capacity === 0 ? null : Math.round((taken / capacity) * 10_000) / 10_000;
  return { capacity, taken, rate };
}

const input = range.safeExtend({ kind: kind.optional(), offerId: id.optional() });
type Asked = z.output<typeof input>;

/** One key range for each month that the offer's shard has totals for, to pass over other offers. */
async function keysOfOffer(reader: Reader, offerId: string, days: Days): Promise<Days[]> {
  const months = await monthsTallied(reader, occupancy, shardOf(offerId), 'nights', days);
  return months.map((month) => ({
    from: `${month}.${offerId}.`,
    to: `${month}.${offerId}.z`,
  }));
}

/** The months of the offers asked for, cut to the nights asked for. */
async function eachMonth(reader: Reader, asked: Asked, visit: (row: Row) => void): Promise<void> {
  const partitions = asked.offerId ? [shardOf(asked.offerId)] : shards;
  const ranges = asked.offerId
    ? await keysOfOffer(reader, asked.offerId, asked)
    : [monthKeys(asked)];
  for (const keys of ranges) {
    await eachDatedRow(reader, occupancy, partitions, keys, (row) => {
      const { offerId = row.offerId, kind = row.kind } = asked;
      if (offerId !== row.offerId || kind !== row.kind) return;
      const nights = row.nights.filter(([date]) => isWithin(asked, date));
      if (nights.length > 0) visit({ ...row, nights });
    });
  }
}

const night = z.object({ date, kind, ...usage.shape });
type Night = z.output<typeof night>;

async function nightsOfOffer(reader: Reader, asked: Asked): Promise<Night[]> {
  const found: Night[] = [];
  await eachMonth(reader, asked, ({ kind, nights }) => {
    found.push(...nights.map(([date, ...counts]) => ({ date, kind, ...usageOf(...counts) })));
  });
  return sortedBy(found, ({ date }) => date);
}

async function nightsOfKinds(reader: Reader, days: Days): Promise<Night[]> {
  const tallies = await readTallies(reader, [occupancy], 'nights', days);
  return tallies.map(({ date, group, figures: { capacity = 0, taken = 0 } }) => {
    return { date, kind: kind.parse(group), ...usageOf(capacity, taken) };
  });
}

const byStay = {
  basis: { countedBy: 'stayDate', timeZone: 'local' },
  views: [occupancy],
  input,
} as const;

export const occupancyReport = report('occupancyReport', {
  ...byStay,
  path: 'occupancy',
  summary: 'Report occupancy by night and kind, of all offers or of one',
  item: night,
  async items(asked, reader) {
    if (asked.offerId) return nightsOfOffer(reader, asked);
    const nights = await nightsOfKinds(reader, asked);
    return nights.filter(({ kind }) => kind === (asked.kind ?? kind));
  },
});

export const offerOccupancyReport = report('offerOccupancyReport', {
  ...byStay,
  path: 'occupancy/offers',
  summary: 'Report occupancy by offer, summed over the nights of a range',
  item: offerName.extend(usage.shape),
  async items(asked, reader) {
    const offers = new Map<string, Omit<Row, 'nights'> & z.output<typeof usage>>();
    await eachMonth(reader, asked, ({ nights, ...offer }) => {
      let { capacity = 0, taken = 0 } = offers.get(offer.offerId) ?? {};
      for (const night of nights) [capacity, taken] = [capacity + night[1], taken + night[2]];
      offers.set(offer.offerId, { ...offer, ...usageOf(capacity, taken) });
    });
    return sortedBy(offers.values(), ({ offerId }) => offerId);
  },
});
