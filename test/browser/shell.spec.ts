import { expect, test } from './harness.ts';

test('a link signs in, and leaves no token in the address', async ({ page, visit, customer }) => {
  await visit(customer, '/bookings');
  expect(page.url()).toMatch(/\/console\/bookings$/);
  await page.reload();
  await expect(page.getByText('No bookings yet')).toBeVisible();
});
