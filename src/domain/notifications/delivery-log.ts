import { z } from 'zod';
import {
  digest,
  dossier,
  everyItem,
  id,
  pageOf,
  paging,
  partitionsFor,
  projection,
  query,
  readerPartition,
  shardOf,
  shards,
  streamId,
  type Recorded,
} from '../../kernel/index.ts';
import { keyByTime } from '../shared/lists.ts';
import { channel, templateName, type Heading } from './notice.ts';
import { notification } from './notification.ts';

const line = z.object({
  id: z.string(),
  channel,
  template: templateName,
  status: z.enum(['queued', 'retrying', 'sent', 'failed', 'skipped']),
  attempts: z.int(),
  cause: z.string().optional().describe('For staff: why it has not been sent'),
  userId: z.string(),
  bookingId: z.string().optional(),
  registrationId: z.string().optional(),
  occurredAt: z.iso.datetime().describe('Of the fact that it tells of'),
  updatedAt: z.iso.datetime(),
});
type Line = z.output<typeof line> & { readonly copy?: string };

type Report = Heading & Pick<Line, 'attempts' | 'cause' | 'copy'>;

const becomes =
  (status: Line['status']) =>
  (_: Line | null, { occasion, refund, ...report }: Report, event: Recorded): Line | null => ({
    id: event.aggregateId,
    status,
    updatedAt: event.occurredAt,
    ...report,
  });

const subjectOf = ({ bookingId, registrationId }: Partial<Line>): string =>
  digest(bookingId, registrationId);

/** It shows outcomes only, which spares it a write for each claim. */
export const deliveryLog = projection('notifications', {
  source: notification,
  partitions: ({ data }) => [readerPartition(data.userId), shardOf(subjectOf(data))],
  initial: null as Line | null,
  evolve: {
    NotificationQueued: becomes('queued'),
    NotificationAttemptFailed: becomes('retrying'),
    NotificationRefused: becomes('failed'),
    NotificationSent: becomes('sent'),
    NotificationFailed: becomes('failed'),
    NotificationSkipped: becomes('skipped'),
  },
  rows(shown, { partition }): Record<string, Line> {
    if (!shown) return {};
    const key = keyByTime(shown.occurredAt, shown.id);
    return {
      [`all.${key}`]: shown,
      ...(shown.copy && { [`mail.${key}`]: shown }),
      ...(shards.includes(partition) && { [`about.${subjectOf(shown)}.${key}`]: shown }),
    };
  },
});

export const listNotifications = query('listNotifications', {
  route: 'GET notifications',
  summary: "The delivery log: yours, or as staff everyone's, newest first",
  access: 'signedIn',
  input: paging.extend({ bookingId: id.optional(), registrationId: streamId.optional() }),
  output: pageOf(line),
  csv: { columns: line.keyof().options },
  async show({ bookingId, registrationId, ...page }, { list, caller }) {
    const subject = (bookingId ?? registrationId) && subjectOf({ bookingId, registrationId });
    const where = subject
      ? { partitions: [shardOf(subject)], prefix: `about.${subject}.` }
      : { partitions: partitionsFor(caller), prefix: 'all.' };
    const { items, next } = await list(deliveryLog, { ...page, ...where, descending: true });
    // All that is said of one subject is said to one person.
    const isAllowed = caller.isStaff || items.every(({ userId }) => userId === caller.sub);
    return isAllowed
      ? {
          items: items.map(({ copy, cause, ...shown }) =>
            caller.isStaff ? { ...shown, cause } : shown,
          ),
          next,
        }
      : { items: [], next: null };
  },
});

export const exportNotifications = dossier('notifications', (tools) =>
  everyItem(listNotifications, tools),
);
