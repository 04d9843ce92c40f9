import { randomUUID } from 'node:crypto';
import { test as base, expect, type Page } from '@playwright/test';
import axe from 'axe-core';
import { startWaybill, type User, type Waybill } from './waybill.ts';

export { expect };

/** Text that would run, restyle or break a page that took it for anything but text. */
export const hostile = (label: string) =>
  `${label} <img src=x onerror=alert(1)>"'</script>{{7*7}}&amp;%2F?#=1+1 שלום`;

/** Fails on a serious or critical fault, once the page has loaded what it shows. */
export async function expectAccessible(page: Page) {
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(page.getByRole('progressbar', { name: 'Loading' })).toHaveCount(0);
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ['violations'] }),
  );
  const faults = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(faults, `Accessibility of ${page.url()}`).toEqual([]);
}

interface Fixtures {
  /** New for each test, with a hostile name. */
  customer: User;
  staff: User;
  /** Signs in by a link to a page, such as `/bookings`, and checks its accessibility. */
  visit(user: User, path: string): Promise<void>;
  /** Add a pattern for each error that the test means the browser to log, such as a 422. */
  expectedErrors: RegExp[];
}

export const test = base.extend<Fixtures, { waybill: Waybill }>({
  waybill: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the names in the pattern.
    async ({}, use) => {
      const waybill = await startWaybill();
      await use(waybill);
      await waybill.stop();
    },
    { scope: 'worker', timeout: 60_000 },
  ],

  customer: async ({ waybill }, use) => use(await waybill.user(hostile(randomUUID().slice(0, 8)))),
  staff: async ({ waybill }, use) => use(await waybill.user('operator-1', ['operator'])),

  visit: ({ page, waybill }, use) =>
    use(async ({ token }, path) => {
      // Going to the address that is already open would change only its fragment.
      await page.goto('about:blank');
      await page.goto(`${waybill.url}/console${path}#token=${token}`);
      await expectAccessible(page);
    }),

  // Chromium logs each breach of the content security policy as an error.
  expectedErrors: [
    async ({ page }, use) => {
      const expected: RegExp[] = [];
      const errors: string[] = [];
      page.on('console', (message) => {
        if (message.type() === 'error') errors.push(`${message.text()} ${message.location().url}`);
      });
      page.on('pageerror', (error) => errors.push(String(error)));
      page.on('dialog', (dialog) => {
        errors.push(`A script opened a dialog: ${dialog.message()}`);
        void dialog.dismiss();
      });
      await use(expected);
      expect(errors.filter((error) => !expected.some((each) => each.test(error)))).toEqual([]);
      if (page.url().includes('/console')) await expectAccessible(page);
    },
    { auto: true },
  ],
});
