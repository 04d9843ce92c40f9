import { z } from 'zod';
import { commandQueue, id, personal, refuse } from '../../kernel/index.ts';
import { account } from '../accounts/published.ts';
import { addDays, date, instantOf, spansAtMost } from '../shared/dates.ts';
import { money, sum } from '../shared/money.ts';
import { text } from '../shared/text.ts';
import { getBooking } from './booking-views.ts';
import { booking, isSettled, longestStay, status, traveller } from './booking.ts';
import { readStock } from './inventory.ts';
import { offer } from './offers/offer.ts';
import { priceItem } from './pricing.ts';
import { relayAllocations, relayPayments, startSaga } from './saga-relays.ts';

const wanted = z
  .strictObject({ offerId: id, from: date, to: date, quantity: z.int().positive() })
  .check(spansAtMost(longestStay));

export const requestBooking = booking.command('request', {
  route: 'POST bookings',
  summary: 'Book an itinerary',
  access: 'signedIn',
  input: z.strictObject({
    items: z.array(wanted).min(1).max(20),
    traveller: personal(traveller, { foundBy: ({ email }) => email }),
    payment: z.discriminatedUnion('method', [
      z.strictObject({ method: z.literal('wallet'), accountId: id }),
      z.strictObject({ method: z.literal('card'), token: personal(text(512)) }),
    ]),
    expectedTotal: money.optional(),
  }),
  creates: 'always',
  continues: true,
  answer: z.object({ status }),
  settles: { when: isSettled, show: getBooking },
  shedsBehind: [commandQueue, startSaga.name, relayAllocations.name, relayPayments.name],
  refusals: {
    unknown_offer: 'There is no such offer.',
    date_in_past: "The item starts before today at the offer's place.",
    unknown_account: 'You have no wallet with this id.',
    currency_mismatch: 'Every item, and the wallet, must be in one currency.',
    unsafe_total: 'The total is too large to count exactly.',
    price_changed: 'The total differs from "expectedTotal".',
  },

  async gather({ items, payment }, tools) {
    const wallet = payment.method === 'wallet' && (await tools.recall(account, payment.accountId));
    const offered = items.map(async (item) => {
      const { acl, state: listing } = await tools.recall(offer, item.offerId);
      return acl ? [{ item, listing, stock: await readStock(tools, item.offerId, item) }] : [];
    });
    return { wallet, offered: (await Promise.all(offered)).flat() };
  },

  decide(_, input, { id: bookingId, caller, now, facts: { wallet, offered } }) {
    const unknown = input.items.find((item) => !offered.some((known) => known.item === item));
    if (unknown) return refuse('unknown_offer', `There is no offer "${unknown.offerId}".`);
    const hasBegun = offered.some(
      ({ item, listing }) => instantOf(addDays(item.from, 1), '00:00', listing.timeZone) <= now,
    );
    if (hasBegun) return refuse('date_in_past');
    const userId = caller.sub ?? '';
    if (wallet && wallet.acl?.owner !== userId) return refuse('unknown_account');

    const currencies = offered.map(({ listing }) => listing.price.currency);
    const [currency = '', other] = new Set(
      wallet ? [...currencies, wallet.state.currency] : currencies,
    );
    if (other) return refuse('currency_mismatch');
    const items = offered.map(({ item, listing, stock }) => priceItem(item, listing, stock));
    const totalAmount = sum(items.map(({ amount }) => amount));
    const units = sum(items.map(({ quantity }) => quantity));
    if (!Number.isSafeInteger(totalAmount) || !Number.isSafeInteger(units)) {
      return refuse('unsafe_total');
    }
    const { expectedTotal: expected, payment: chosen } = input;
    if (expected && (expected.amount !== totalAmount || expected.currency !== currency)) {
      return refuse(
        'price_changed',
        `The total is now ${totalAmount} in minor units of ${currency}.`,
      );
    }

    const payment = chosen.method === 'card' ? { ...chosen, token: chosen.token.ref } : chosen;
    const data = { bookingId, userId, items, totalAmount, currency, payment };
    return [{ type: 'BookingRequested', data: { traveller: input.traveller.ref, ...data } }];
  },
});
