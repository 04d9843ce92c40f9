import type { Page } from '@playwright/test';
import { expect, expectAccessible, hostile, test } from './harness.ts';
import { book, countOf, day, listOffer, openWallet } from './shop.ts';

const twoNightsAt = ({ id }: { id: string }) => `/itinerary/add?item=${id}.${day(10)}.${day(12)}.1`;
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const outcome = (page: Page) => page.getByRole('main').getByRole('status');

async function fillTraveller(page: Page, cardToken?: string) {
  await page.getByLabel("Traveller's name").fill(hostile('Traveller'));
  await page.getByLabel('Email').fill("o'neil+trip@example.com");
  await page.getByLabel('Phone').fill('<b>+1 555 0100</b>');
  if (cardToken) await page.getByLabel('Card token').fill(cardToken);
}

test('a traveller books a trip and cancels it', async ({ page, visit, staff, customer }) => {
  const room = await listOffer(staff);
  const tour = await listOffer(staff, {
    kind: 'tour',
    title: hostile('Tour'),
    location: room.location,
    price: { amount: 2550, currency: 'EUR' },
    cancellationFees: [],
  });
  const wallet = await openWallet(staff, customer, 100_000);

  await visit(customer, '/');
  await page.getByLabel('Place').fill(room.location);
  await page.getByLabel('From').fill(day(10));
  await page.getByLabel('Until').fill(day(12));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article')).toHaveCount(2);
  // The address holds the search.
  await page.reload();
  for (const { title } of [room, tour]) {
    await page.getByRole('article', { name: title }).getByRole('button').dblclick();
  }
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Review and pay (2)' }).click();
  await page.getByRole('article', { name: tour.title }).getByLabel('Until').fill(day(11));
  await fillTraveller(page);
  await expect(button(page, 'Pay €265.50')).toBeEnabled();
  await expectAccessible(page);
  await button(page, 'Pay €265.50').dblclick();

  await expect(outcome(page)).toHaveText('Your trip is confirmed.');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`Trip to ${room.location}`);
  await expect(page.getByRole('region', { name: 'Details' })).toContainText(hostile('Traveller'));
  await expectAccessible(page);

  await button(page, 'Cancel booking').dblclick();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('definition')).toHaveText(['€60.00', '€205.50']);
  await dialog.getByLabel('Reason').fill(hostile('Reason'));
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Cancel booking' }).dblclick();
  await expect(outcome(page)).toHaveText('This trip is cancelled.');
  await expect(page.getByRole('region', { name: 'Payment' })).toContainText('Refunded€205.50');
  await expectAccessible(page);

  await page.getByRole('navigation').getByRole('link', { name: 'Bookings' }).click();
  await expect(page.getByRole('row')).toHaveText([/Trip/, /Cancelled€265.50/]);
  await expectAccessible(page);
  await visit(customer, `/wallets/${wallet}`);
  await expect(page.getByRole('row')).toHaveText([
    /Movement/,
    /Refund.*\+€205.50€940.00/,
    /Payment.*−€265.50€734.50/,
    /Deposit/,
  ]);
});

test('a stream shows a change made elsewhere', async ({ page, visit, staff, customer }) => {
  const id = await book(customer, (await listOffer(staff)).id);
  await visit(customer, `/bookings/${id}`);
  await expect(outcome(page)).toHaveText('Your trip is confirmed.');
  // With every new request held, only a stream that is already open can bring the news.
  await page.route('**/api/v1/**', () => undefined);
  await customer.api(`POST /bookings/${id}/cancellation`, { reason: 'Elsewhere' });
  await expect(outcome(page)).toHaveText('This trip is cancelled.');
});

test('a declined card is explained, and the trip can be booked again', async ({
  page,
  visit,
  staff,
  customer,
}) => {
  await visit(customer, twoNightsAt(await listOffer(staff)));
  await fillTraveller(page, 'tok_declined');
  await button(page, 'Pay €240.00').click();
  await expect(outcome(page)).toContainText('The payment was declined.');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Book again' }).click();
  await fillTraveller(page, 'tok_ok');
  await button(page, 'Pay €240.00').click();
  await expect(outcome(page)).toHaveText('Your trip is confirmed.');
});

test('complaints show by their field, and a new price must be accepted', async ({
  page,
  visit,
  staff,
  customer,
  expectedErrors,
}) => {
  expectedErrors.push(/status of (400|422).*\/bookings$/);
  const room = await listOffer(staff);
  await visit(customer, twoNightsAt(room));
  await fillTraveller(page, 'tok_ok');
  const name = page.getByLabel("Traveller's name");
  await name.fill('n'.repeat(201));
  await button(page, 'Pay €240.00').click();
  await expect(name).toHaveAccessibleDescription('Use at most 200 characters');
  await expect(name).toBeFocused();
  await expectAccessible(page);

  await name.fill('Traveller One');
  const price = { amount: 15_000, currency: 'EUR' };
  const change = { from: day(10), to: day(11), capacity: 5, price };
  await staff.api(`PUT /offers/${room.id}/availability`, change);
  await button(page, 'Pay €240.00').click();
  await expect(page.getByRole('alert')).toContainText('The price has changed');
  await expectAccessible(page);
  await button(page, 'Pay €270.00').click();
  await expect(outcome(page)).toHaveText('Your trip is confirmed.');
});

test('paying again after a lost answer and a reload books once', async ({
  page,
  visit,
  staff,
  customer,
  expectedErrors,
}) => {
  expectedErrors.push(/(ERR_FAILED|status of 409).*\/bookings$/);
  await visit(customer, twoNightsAt(await listOffer(staff)));
  await page.route('**/api/v1/bookings', async (route) => {
    await route.fetch();
    await route.abort();
  });
  await fillTraveller(page, 'tok_ok');
  await button(page, 'Pay €240.00').click();
  await expect(page.getByRole('alert')).toContainText('cannot be reached');

  await page.unrouteAll();
  await page.reload();
  await fillTraveller(page, 'tok_ok');
  await button(page, 'Pay €240.00').click();
  await expect(outcome(page)).toHaveText('Your trip is confirmed.');
  await expect.poll(() => countOf(customer, '/bookings')).toBe(1);
});

test('a shared booking can be read and not changed, until it is unshared', async ({
  page,
  visit,
  waybill,
  staff,
  customer,
  expectedErrors,
}) => {
  const friend = await waybill.user(hostile('Friend'));
  const path = `/bookings/${await book(customer, (await listOffer(staff)).id)}`;
  await visit(customer, path);
  await button(page, 'Share').click();
  await page.getByLabel('Their Waybill id').fill(friend.sub);
  await page.keyboard.press('Enter');
  await expect(button(page, `Remove ${friend.sub}`)).toBeVisible();

  await visit(friend, path);
  await expect(outcome(page)).toHaveText('Your trip is confirmed.');
  await expect(page.getByRole('main').getByRole('button')).toHaveCount(0);

  await visit(customer, path);
  await button(page, `Remove ${friend.sub}`).click();
  await expect(page.getByText('No longer shared')).toBeVisible();
  expectedErrors.push(/status of 404/);
  await visit(friend, path);
  await expect(page.getByText('Not found')).toBeVisible();
});
