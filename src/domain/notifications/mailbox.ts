import { z } from 'zod';
import {
  dossier,
  everyItem,
  pageOf,
  paging,
  partitionsFor,
  query,
  refuse,
} from '../../kernel/index.ts';
import { deliveryLog } from './delivery-log.ts';
import { templateName } from './notice.ts';
import { keptMail, notification } from './notification.ts';

const mail = keptMail.extend({ id: z.string().describe("The notification's") });

export const listMailbox = query('listMailbox', {
  route: 'GET mailbox',
  summary: "The mail kept for want of a mail server: yours, or as staff everyone's, newest first",
  access: 'signedIn',
  input: paging,
  output: pageOf(mail.extend({ template: templateName, sentAt: z.iso.datetime() })),
  async show(page, { list, reveal, caller }) {
    const selection = {
      ...page,
      partitions: partitionsFor(caller),
      prefix: 'mail.',
      descending: true,
    };
    const { items, next } = await list(deliveryLog, selection);
    const revealed = items.map(async ({ id, template, updatedAt: sentAt, copy }) => {
      const kept = copy && (await reveal(copy, keptMail));
      return kept ? [{ id, template, sentAt, ...kept }] : [];
    });
    return { items: (await Promise.all(revealed)).flat(), next };
  },
});

export const getMail = notification.query('getMail', {
  route: 'GET mailbox/{id}',
  summary: 'Read a kept mail',
  access: 'owner',
  output: mail,
  async show({ id, state: { copy } }, _, { reveal }) {
    const kept = copy && (await reveal(copy, keptMail));
    return kept ? { id, ...kept } : refuse('not_found');
  },
});

export const exportMailbox = dossier('mailbox', (tools) => everyItem(listMailbox, tools));
