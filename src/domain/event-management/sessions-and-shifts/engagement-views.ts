import { z } from 'zod';
import {
  dossier,
  everyItem,
  pageOf,
  paging,
  projection,
  query,
  readerPartition,
  refuse,
  streamId,
} from '../../../kernel/index.ts';

import { keyByTime } from '../../shared/lists.ts';
import { normalised } from '../../shared/text.ts';
import { engagement, engagementStatus, evolve, isAt, type Engagement } from './engagement.ts';
import {
  eventSummary,
  listOwn,
  listWithinEvent,
  pagingWithinEvent,
  partitionOf,
  type PerEventList,
} from '../event-lists.ts';
import { orgEvent, type OrgEvent } from '../org-event.ts';
import { liesWithin, period } from '../period.ts';

const common = z.object({
  id: z.string(),
  eventId: z.string(),
  status: engagementStatus,
  ...period.shape,
  location: z.string(),
  room: z.string().optional(),
  fitsEvent: z.boolean().describe('False if the event has since moved away, in time or place'),
});
const session = common.extend({ title: z.string(), speakers: z.array(z.string()) });
const shift = common.extend({ role: z.string(), userId: z.string() });

/** Has the fields of both kinds. Each kind's schema picks its own. */
function fieldsOf({ subject, status, plan }: Engagement, event: OrgEvent): object {
  const isThere = normalised(plan.location) === normalised(event.location);
  return {
    ...plan,
    id: subject.engagementId,
    eventId: subject.orgEventId,
    status: event.status === 'cancelled' ? 'cancelled' : status,
    fitsEvent: isThere && liesWithin(plan, event),
    speakers: plan.people,
    role: plan.title,
    userId: plan.people[0],
    event,
  };
}

export const engagements = projection('engagements', {
  source: engagement,
  forEachReader: true,
  partitions: ({ data }) => [partitionOf(data.orgEventId)],
  initial: engagement.initial,
  evolve,
  rows(state, { id, partition }): Record<string, Engagement> {
    const { kind, orgEventId } = state.subject;
    if (!state.wasScheduled) return {};
    const key = keyByTime(state.plan.startsAt, id);
    const inEvent = { [`${kind}.${orgEventId}.${key}`]: state };
    return partition === partitionOf(orgEventId) ? inEvent : { ...inEvent, [`own.${key}`]: state };
  },
});

function perEventListOf<Item>(shown: z.ZodType<Item>): PerEventList<Engagement, Item> {
  return {
    view: engagements,
    eventIdOf: ({ subject }) => subject.orgEventId,
    show: (state, event) => shown.parse(fieldsOf(state, event)),
  };
}

const kinds = [
  { kind: 'session', name: 'Session', shown: session, access: 'signedIn' },
  { kind: 'shift', name: 'Shift', shown: shift, access: 'owner' },
] as const;

export const getEngagement = kinds.map(({ kind, name, shown, access }) => {
  const output = (shown as typeof common).extend({ version: z.int() });
  return engagement.query(`get${name}`, {
    route: `GET events/{eventId}/${kind}s/{id}`,
    summary: `Read a ${kind}`,
    access,
    input: z.object({ eventId: streamId }),
    output,
    async show({ state, version }, { eventId }, { read }) {
      if (!isAt(state, eventId, kind)) return refuse('not_found');
      return output.parse({ ...fieldsOf(state, (await read(orgEvent, eventId)).state), version });
    },
  });
});

export const listEngagements = kinds.map(({ kind, name, shown, access }) =>
  query(`list${name}s`, {
    route: `GET events/{eventId}/${kind}s`,
    summary: `List those of an event's ${kind}s that you may read, earliest first`,
    access: 'signedIn',
    input: pagingWithinEvent,
    output: pageOf<typeof common>(shown),
    csv: { columns: Object.keys(shown.shape) },
    show({ eventId, ...page }, tools) {
      const seesAll = access === 'signedIn' || tools.caller.isStaff;
      const partitions = [seesAll ? partitionOf(eventId) : readerPartition(tools.caller.sub)];
      const selection = { ...page, partitions, prefix: `${kind}.${eventId}.` };
      return listWithinEvent(
        perEventListOf<z.output<typeof common>>(shown),
        eventId,
        selection,
        tools,
      );
    },
  }),
);

const ownShift = shift.extend({ event: eventSummary });

export const listOwnShifts = query('listOwnShifts', {
  route: 'GET shifts',
  summary: 'List your own shifts at every event, earliest first',
  access: 'signedIn',
  input: paging,
  output: pageOf(ownShift),
  show: (page, tools) => listOwn(perEventListOf(ownShift), page, tools),
});

export const exportShifts = dossier('shifts', (tools) => everyItem(listOwnShifts, tools));
