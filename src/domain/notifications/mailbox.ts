import { z } from 'zod';
import {
  dossier,
  everyItem,
  pageOf,
  paging,
  partitionsFor,
  query,
  refuse,
  type Reader,
} from '../../kernel/index.ts';
import { couriers } from './couriers.ts';
import { deliveryLog } from './delivery-log.ts';
import { templateName } from './notice.ts';
import { keptMail, notification } from './notification.ts';

const mail = keptMail.extend({
  id: z.string().describe("The notification's"),
  calendar: z.string().optional().describe('The attached iCalendar file'),
});

/** The calendar's file is made here, since it is slow to make and most kept mail is never read. */
async function opened(
  id: string,
  copy: string | undefined,
  { reveal, serviceAt }: Reader,
): Promise<z.output<typeof mail> | undefined> {
  const kept = copy && (await reveal(copy, keptMail));
  if (!kept) return undefined;
  return {
    id,
    ...kept,
    calendar: kept.calendar && serviceAt(couriers).calendarFile(kept.calendar),
  };
}

export const listMailbox = query('listMailbox', {
  route: 'GET mailbox',
  summary: "The mail kept for want of a mail server: yours, or as staff everyone's, newest first",
  access: 'signedIn',
  input: paging,
  output: pageOf(mail.extend({ template: templateName, sentAt: z.iso.datetime() })),
  async show(page, tools) {
    const selection = {
      ...page,
      partitions: partitionsFor(tools.caller),
      prefix: 'mail.',
      descending: true,
    };
    const { items, next } = await tools.list(deliveryLog, selection);
    const revealed = items.map(async ({ id, template, updatedAt: sentAt, copy }) => {
      const kept = await opened(id, copy, tools);
      return kept ? [{ ...kept, template, sentAt }] : [];
    });
    return { items: (await Promise.all(revealed)).flat(), next };
  },
});

export const getMail = notification.query('getMail', {
  route: 'GET mailbox/{id}',
  summary: 'Read a kept mail',
  access: 'owner',
  output: mail,
  show: async ({ id, state }, _, tools) =>
    (await opened(id, state.copy, tools)) ?? refuse('not_found'),
});

export const exportMailbox = dossier('mailbox', (tools) => everyItem(listMailbox, tools));
