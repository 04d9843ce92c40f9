import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

function findChromium(): string {
  const { CHROMIUM_PATH, PATH = '' } = process.env;
  const candidates = ['chromium', 'google-chrome', 'chromium-browser'].flatMap((name) =>
    PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  // Left to itself, Playwright would ask to download a browser of its own.
  return CHROMIUM_PATH ?? candidates.find(existsSync) ?? 'install-chromium-or-set-CHROMIUM_PATH';
}

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: '../../test-results',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    locale: 'en-GB',
    timezoneId: 'America/Los_Angeles',
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    // Contrast cannot be judged halfway through a fade.
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      executablePath: findChromium(),
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
