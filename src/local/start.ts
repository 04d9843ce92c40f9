import { setFlagsFromString } from 'node:v8';
import { jsonLogger } from '../adapters/json-logger.ts';
import { generations } from '../kernel/index.ts';
import { consoleLinks, printNextSteps, runDemo } from './demo/index.ts';
import type { LocalIssuer } from './local-issuer.ts';
import { issuerOf } from './remote.ts';
import type { LocalSettings } from './settings.ts';
import { startWaybill } from './waybill.ts';

/** Runs until SIGINT or SIGTERM. With an issuer to sign its tokens, it runs the demo too. */
export async function start(settings: LocalSettings, demoIssuer?: LocalIssuer): Promise<void> {
  // Listening from the first, and for good: npm passes on a Ctrl-C that the terminal also sends.
  const signalled = new Promise((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
  });
  // On a machine with memory to spare, V8 lets garbage reach four times the live heap.
  setFlagsFromString('--heap-growing-percent=50');
  // What waits for a commit looks long-lived to V8, which would then make all its like in the old heap.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // The demo's own requests would bury its story in log lines.
  const isHushed = demoIssuer && settings.LOG_LEVEL === 'info';
  const log = jsonLogger(isHushed ? 'warn' : settings.LOG_LEVEL);
  const waybill = await startWaybill(settings, log);
  try {
    const url = waybill.url.replace(/\/\/(0\.0\.0\.0|\[::\])/, '//127.0.0.1');
    console.log(`Waybill is listening on ${waybill.url}`);
    if (demoIssuer) {
      const { items } = await waybill.database.store.feed('events', undefined, 100);
      if (items.every(({ partition }) => partition.startsWith(`${generations.category}:`))) {
        await runDemo(url, demoIssuer, settings);
      }
      await printNextSteps(url, demoIssuer);
      console.log(await consoleLinks(url, demoIssuer));
      log.level = settings.LOG_LEVEL;
    } else if (!settings.AUTH_ISSUER) {
      // After its first line, stdout is a log of JSON lines, and no place for tokens.
      console.error(await consoleLinks(url, issuerOf(settings)));
    }
    const damage = await Promise.race([signalled, waybill.damaged]);
    if (damage instanceof Error) throw damage;
  } finally {
    await waybill.stop();
  }
}
