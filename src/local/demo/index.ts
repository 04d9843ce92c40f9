import { setTimeout as sleep } from 'node:timers/promises';
import { basePath } from '../../http/exchange.ts';
import type { LocalIssuer } from '../local-issuer.ts';
import type { LocalSettings } from '../settings.ts';
import { castOf, customer, operator } from './cast.ts';
import { planEvents } from './events.ts';
import { fillTheHotel, haveMishaps, sendMoney } from './guests.ts';
import { bookTrip, listOffers } from './trip.ts';

/** Books a trip, gives the console something to show, and says what happens. */
export async function runDemo(
  url: string,
  issuer: LocalIssuer,
  { GATEWAY_URL, SMTP_URL }: LocalSettings,
): Promise<void> {
  const cast = await castOf(url, issuer);
  await listOffers(cast);
  await bookTrip(cast);
  if (GATEWAY_URL ?? SMTP_URL) {
    console.log(
      'The rest would charge cards and send mail, so GATEWAY_URL or SMTP_URL leaves it out.',
    );
    return;
  }
  for (const step of [fillTheHotel, haveMishaps, sendMoney, planEvents]) await step(cast);
  // So that the console is complete when it is opened, mail and all.
  while (!(await cast.staff<{ idle: boolean }>('GET /ops/status')).idle) await sleep(20);
}

export async function printNextSteps(url: string, issuer: LocalIssuer): Promise<void> {
  const token = await issuer.sign(customer, []);
  console.log(`\nAPI reference: ${url}/api/docs`);
  console.log(
    `The customer's bookings:\n\ncurl -H "Authorization: Bearer ${token}" ${url}${basePath}/bookings\n`,
  );
}

/** They sign in as the demo's people, whether or not it has run. */
export async function consoleLinks(url: string, issuer: LocalIssuer): Promise<string> {
  const link = async (sub: string, roles: string[]): Promise<string> =>
    `${url}/console/#token=${await issuer.sign(sub, roles)}`;
  return `Console for staff: ${await link(operator, ['operator'])}\nConsole for a traveller: ${await link(customer, [])}`;
}
