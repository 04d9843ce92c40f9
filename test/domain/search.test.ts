import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { catalog } from '../../src/domain/index.ts';
import { applyAvailability } from '../../src/domain/travel/inventory.ts';
import { offerSearch, searchOffers } from '../../src/domain/travel/offers/search.ts';
import { pageOf } from '../../src/kernel/index.ts';
import { customer, deliveryOf, startInstances } from '../kernel/instances.ts';
import { asStaff, at, change, seeded } from './fixtures.ts';

const nights = ['2027-07-31', '2027-08-01'];
const wanted = { location: ' BERLIN ', from: '2027-07-31', to: '2027-08-02', quantity: 2 };
const page = pageOf(z.object({ id: z.string(), total: z.object({ amount: z.int() }) }));
const idOf = (index: number) => `room-${10 + index}`;

describe('a search over two months', () => {
  it('pages through exactly the offers with room in both, whichever month lists more', async () => {
    /** Null: the month was never put on sale. */
    const capacity = fc.constantFrom(null, 1, 2, 3);
    const offers = fc.array(fc.tuple(capacity, capacity), { minLength: 6, maxLength: 14 });
    const limits = fc.integer({ min: 1, max: 4 });
    const property = fc.asyncProperty(offers, limits, async (capacities, limit) => {
      const { run, publish, kernel } = startInstances({ catalog }).one;
      const changes = capacities.flatMap((pair, index) =>
        nights.map((night, month) => {
          const units = pair[month];
          const id = `${idOf(index)}.${night.slice(0, 7)}`;
          return units && run(applyAvailability, id, change(2, [night], units), asStaff);
        }),
      );
      await Promise.all(changes);
      await Promise.all(
        (await publish()).map((sent) => kernel.onEvent(offerSearch, deliveryOf(sent))),
      );

      const found = [];
      const tools = { ...kernel.reader, caller: customer, now: at };
      for (let cursor: string | null | undefined; cursor !== null;) {
        const input = searchOffers.input.parse({ ...wanted, limit, cursor });
        const { items, next } = page.parse(await searchOffers.show(input, tools));
        expect(items.length).toBeLessThanOrEqual(limit);
        found.push(...items);
        cursor = next;
      }
      expect(found).toEqual(
        capacities.flatMap((pair, index) =>
          pair.every((units) => units && units >= 2)
            ? { id: idOf(index), total: { amount: 400 } }
            : [],
        ),
      );
    });
    await fc.assert(property, { ...seeded, numRuns: 30 });
  });
});
