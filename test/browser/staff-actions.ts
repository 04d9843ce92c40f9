import { text } from 'node:stream/consumers';
import type { Locator, Page } from '@playwright/test';
import { expect, expectAccessible, hostile } from './harness.ts';

export const reason = hostile('Because');

export async function fillIn(form: Locator, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) {
    const field = form.getByLabel(new RegExp(`^${label}( \\(optional\\))?$`));
    const isSelect = await field.evaluate(({ tagName }) => tagName === 'SELECT');
    await (isSelect ? field.selectOption(value) : field.fill(value));
  }
}

/** Opens an action's dialog, fills it in with a hostile reason, and sends it by a double click. */
export async function act(
  within: Page | Locator,
  button: string,
  values: Record<string, string> = {},
) {
  const page = 'page' in within ? within.page() : within;
  await within.getByRole('button', { name: button, exact: true }).click();
  const dialog = page.getByRole('dialog');
  await fillIn(dialog, { ...values, Reason: reason });
  // A dialog with no field of its own is the same as every other.
  if (Object.keys(values).length > 0) await expectAccessible(page);
  await dialog.locator('[type=submit]').dblclick();
  await expect(dialog).toBeHidden();
}

export const panel = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const figure = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });

export async function follow(within: Page | Locator, link: string | RegExp) {
  await within.getByRole('link', { name: link }).first().click();
}

export async function download(within: Page | Locator) {
  const page = 'page' in within ? within.page() : within;
  const started = page.waitForEvent('download');
  await within.getByRole('button', { name: 'Download CSV' }).first().click();
  return text(await (await started).createReadStream());
}
