import { decodeJwt } from 'jose';
import { test as base, expect, expectAccessible } from './harness.ts';
import { startIdentityProvider } from './identity-provider.ts';
import { startWaybill } from './waybill.ts';

type Provider = Awaited<ReturnType<typeof startIdentityProvider>>;

const test = base.extend<object, { provider: Provider }>({
  provider: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the names in the pattern.
    async ({}, use) => {
      const provider = await startIdentityProvider();
      await use(provider);
      await provider.close();
    },
    { scope: 'worker' },
  ],
  waybill: [
    async ({ provider }, use) => {
      const waybill = await startWaybill(provider.settings);
      await use(waybill);
      await waybill.stop();
    },
    { scope: 'worker' },
  ],
});

test.beforeEach(({ provider }) => {
  Object.assign(provider.state, { lifeSeconds: 3600, roles: [], isRefusing: false, grants: [] });
});

test('signing in comes back to the page that was asked for', async ({
  page,
  waybill,
  provider,
}) => {
  const address = `${waybill.url}/console/search?location=Lisbon`;
  await page.goto(address);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('Nothing has room')).toBeVisible();
  await expect(page).toHaveURL(address);
  await page.reload();
  await expect(page.getByRole('navigation')).toContainText('Traveller OneTraveller');
  expect(provider.state.grants).toEqual(['authorization_code']);

  const signedOut = page.waitForRequest(/\/sign-out\?id_token_hint=/);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await signedOut;
  await expect(page.getByRole('button', { name: 'Sign in' })).toBeVisible();
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test('a token is renewed before it expires', async ({ page, waybill, provider }) => {
  // Renewal is due a minute before the end.
  provider.state.lifeSeconds = 62;
  await page.goto(`${waybill.url}/console/bookings`);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('No bookings yet')).toBeVisible();
  Object.assign(provider.state, { lifeSeconds: 3600, roles: ['operator'] });
  const tokenInUse = () => page.evaluate(() => sessionStorage.getItem('waybill.token') ?? '');
  await expect.poll(async () => decodeJwt(await tokenInUse()).roles).toEqual(['operator']);
  expect(provider.state.grants).toContain('refresh_token');
  await page.reload();
  await expect(page.getByRole('navigation')).toContainText('Traveller OneStaff');
});

test('a refusal is shown, and a link with a token does not sign in', async ({
  page,
  waybill,
  provider,
}) => {
  provider.state.isRefusing = true;
  await page.goto(`${waybill.url}/console/#token=${await provider.sign('waybill')}`);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('alert')).toHaveText('Signing in did not work: access_denied');
});
