import { z } from 'zod';
import { everyItem, id, pageOf, paging, query, type QueryTools } from '../../../kernel/index.ts';
import { findPayments } from '../../payments/published.ts';
import { text } from '../../shared/text.ts';
import { getBooking } from '../booking-views.ts';
import { booking } from '../booking.ts';

const paid = z.object({ bookingId: z.string() });

async function idsKnownAs(term: string, tools: QueryTools): Promise<string[]> {
  const ids = new Set(id.safeParse(term).success ? [term] : []);
  for (const filter of [{ reference: term }, { transactionId: term }]) {
    for await (const payment of everyItem(findPayments, tools, filter)) {
      ids.add(paid.parse(payment).bookingId);
    }
  }
  return [...ids];
}

export const findBookings = query('findBookings', {
  route: 'GET ops/bookings',
  summary: 'Find bookings by id, email or gateway reference',
  access: 'staff',
  input: paging
    .extend({
      q: text(254)
        .refine((q) => !q.includes('@'), 'Send an email address in the header Traveller-Email')
        .optional()
        .describe('A whole booking id, gateway reference or gateway transaction id'),
      email: text(254).optional().describe("In place of `q`: a traveller's, percent-encoded"),
    })
    .refine(({ q, email }) => (q === undefined) !== (email === undefined), {
      path: ['q'],
      error: 'Give either "q" or the header Traveller-Email',
    }),
  inHeaders: { email: 'Traveller-Email' },
  output: pageOf(getBooking.output),
  async show({ q = '', email, ...page }, tools) {
    const { items: ids, next } = email
      ? await tools.lookUp(booking, email, page)
      : { items: await idsKnownAs(q, tools), next: null };
    const streams = await Promise.all(ids.map((id) => tools.read(booking, id)));
    const found = streams.filter(({ acl }) => acl).map(({ id }) => getBooking.show({ id }, tools));
    return { items: await Promise.all(found), next };
  },
});
