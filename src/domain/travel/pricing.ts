import { instantOf, msPerHour, type Days } from '../shared/dates.ts';
import { percentOf, sum } from '../shared/money.ts';
import type { Item } from './booking.ts';
import type { Stock } from './month.ts';
import type { Listing } from './offers/offer.ts';

export interface Wanted extends Days {
  readonly offerId: string;
  readonly quantity: number;
}

export function priceItem(
  wanted: Wanted,
  listing: Listing,
  stock: readonly Pick<Stock, 'price'>[],
): Item & { dayPrices: number[] } {
  const { supplierId, kind, title, location, price, timeZone, startTime } = listing;
  const dayPrices = stock.map((day) => day.price ?? price.amount);
  const fees = listing.cancellationFees.map(({ withinHours, percent }) => ({
    after: instantOf(wanted.from, startTime, timeZone) - withinHours * msPerHour,
    percent,
  }));
  const amount = sum(dayPrices) * wanted.quantity;
  return { supplierId, kind, title, location, amount, fees, dayPrices, ...wanted };
}

/** Each item pays its highest rule that has begun. At the very instant, a rule has not. */
export function cancellationFeeAt(items: readonly Item[], now: number): number {
  return sum(
    items.map(({ amount, fees }) => {
      const begun = fees.filter(({ after }) => now > after).map(({ percent }) => percent);
      return percentOf(amount, Math.max(0, ...begun));
    }),
  );
}
