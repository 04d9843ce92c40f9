import { z } from 'zod';
import { processor, refuse } from '../../../kernel/index.ts';
import { date, daysByMonth, spansAtMost } from '../../shared/dates.ts';
import { money } from '../../shared/money.ts';
import { applyAvailability, inventory, inventoryId, readStock } from '../inventory.ts';
import { offer } from './offer.ts';

const withinLimit = spansAtMost(1100);

export const setAvailability = offer.command('setAvailability', {
  route: 'PUT offers/{id}/availability',
  summary: "Set an offer's capacity, and optionally its price, for a range of days",
  access: 'staff',
  input: z
    .strictObject({
      from: date,
      to: date,
      capacity: z.int().nonnegative(),
      price: money.optional().describe('Left out, each day keeps the price that it has'),
    })
    .check(withinLimit),
  refusals: {
    currency_mismatch: "The price must be in the offer's currency.",
    capacity_below_taken: 'More than this capacity is already taken.',
  },
  gather: (range, tools) => readStock(tools, tools.id, range),
  decide(listing, { from, to, capacity, price }, { facts: stock }) {
    if (price && price.currency !== listing.price.currency) return refuse('currency_mismatch');
    const fuller = stock.find(({ taken }) => taken > capacity);
    if (fuller) {
      return refuse('capacity_below_taken', `${fuller.taken} are taken on ${fuller.date}.`);
    }
    return [{ type: 'AvailabilityChanged', data: { from, to, capacity, price: price?.amount } }];
  },
});

export const getAvailability = offer.query('getAvailability', {
  route: 'GET offers/{id}/availability',
  summary: 'Read what is left of an offer on each day of a range',
  access: 'signedIn',
  input: z.object({ from: date, to: date }).check(withinLimit),
  output: z.object({
    items: z.array(z.object({ date, capacity: z.int(), available: z.int(), price: money })),
  }),
  async show({ id, state: { price: usual } }, range, tools) {
    const items = (await readStock(tools, id, range)).map(
      ({ date, capacity, available, price }) => {
        return { date, capacity, available, price: { ...usual, amount: price ?? usual.amount } };
      },
    );
    return { items };
  },
});

export const spreadAvailability = processor('spread-availability', {
  source: offer,
  beforeAnswer: true,
  on: {
    async AvailabilityChanged({ aggregateId, version, data }, { recall, attempt }) {
      const { state: listing } = await recall(offer, aggregateId);
      const change = {
        offer: listing,
        offerVersion: version,
        capacity: data.capacity,
        price: data.price,
      };
      // Only a closed month refuses, and its nights are long past selling.
      await Promise.all(
        [...daysByMonth(data)].map(([month, dates]) =>
          attempt(applyAvailability, inventoryId(aggregateId, month), { ...change, dates }),
        ),
      );
    },
  },
});

/** A night can sell between the check of a cut and its arrival. It keeps its bookings. */
export const reportOversubscription = processor('report-oversubscription', {
  source: inventory,
  on: {
    NightsOversubscribed({ aggregateId, data: { dates } }, { alert }) {
      alert('oversubscribed', 'Capacity was cut below what is sold', { aggregateId, dates });
    },
  },
});
