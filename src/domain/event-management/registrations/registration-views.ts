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
  sortable,
  streamId,
  type Reader,
} from '../../../kernel/index.ts';
import { keyByTime } from '../../shared/lists.ts';
import {
  eventSummary,
  listOwn,
  listWithinEvent,
  pagingWithinEvent,
  partitionOf,
} from '../event-lists.ts';
import { orgEvent, type OrgEvent } from '../org-event.ts';
import { isSeated } from '../seating.ts';
import {
  preferences,
  registration,
  registrationStatus,
  visibleChanges,
  type Registration,
} from './registration.ts';

const erasable = z.string().nullable().describe('Null once erased');
const shown = z.object({
  id: z.string(),
  eventId: z.string(),
  userId: z.string(),
  name: erasable,
  email: erasable,
  status: registrationStatus,
  type: z.string(),
  preferences,
  requestedAt: z.iso.datetime(),
});
type Shown = z.output<typeof shown>;

/** The event knows of a promotion or of its cancellation before the registration is told. */
function statusOf({ status, place }: Registration, event: OrgEvent): Shown['status'] {
  if (event.status === 'cancelled') return 'cancelled';
  return status === 'waitlisted' && isSeated(event.seating, place) ? 'registered' : status;
}

async function show(state: Registration, event: OrgEvent, { reveal }: Reader): Promise<Shown> {
  const { applicant, requestedAt } = state;
  const { registrationId: id, orgEventId: eventId, userId, regType: type, preferences } = applicant;
  const [name = null, email = null] = await Promise.all(
    [applicant.name, applicant.email].map((ref) => reveal(ref, z.string())),
  );
  const status = statusOf(state, event);
  return { id, eventId, userId, name, email, status, type, preferences, requestedAt };
}

/** Once it has a place, a registration is listed under its event, for staff and for its readers. */
export const registrations = projection('registrations', {
  source: registration,
  forEachReader: true,
  partitions: ({ data }) => [partitionOf(data.orgEventId)],
  initial: registration.initial,
  evolve: visibleChanges,
  rows(state, { id, partition }): Record<string, Registration> {
    const { applicant, place, requestedAt } = state;
    if (place === 0) return {};
    const inEvent = { [`event.${applicant.orgEventId}.${sortable(place)}`]: state };
    if (partition === partitionOf(applicant.orgEventId)) return inEvent;
    return { ...inEvent, [`own.${keyByTime(requestedAt, id)}`]: state };
  },
});

const perEventList = {
  view: registrations,
  eventIdOf: ({ applicant }: Registration): string => applicant.orgEventId,
  show,
};

export const getRegistration = registration.query('getRegistration', {
  route: 'GET events/{eventId}/registrations/{id}',
  summary: 'Read a registration',
  access: 'owner',
  input: z.object({ eventId: streamId }),
  output: shown.extend({ version: z.int() }),
  async show({ state, version }, { eventId }, tools) {
    if (eventId !== state.applicant.orgEventId) return refuse('not_found');
    const event = await tools.read(orgEvent, eventId);
    return { ...(await show(state, event.state, tools)), version };
  },
});

export const listRegistrations = query('listRegistrations', {
  route: 'GET events/{eventId}/registrations',
  summary: "List those of an event's registrations that you may read, first come first",
  access: 'signedIn',
  input: pagingWithinEvent,
  output: pageOf(shown),
  csv: {
    columns: ['id', 'name', 'email', 'status', 'type', 'userId', 'requestedAt', 'preferences'],
  },
  show({ eventId, ...page }, tools) {
    const { isStaff, sub } = tools.caller;
    const partitions = [isStaff ? partitionOf(eventId) : readerPartition(sub)];
    const selection = { ...page, partitions, prefix: `event.${eventId}.` };
    return listWithinEvent(perEventList, eventId, selection, tools);
  },
});

async function showWithEvent(
  state: Registration,
  event: OrgEvent,
  tools: Reader,
): Promise<Shown & { event: z.output<typeof eventSummary> }> {
  return { ...(await show(state, event, tools)), event: eventSummary.parse(event) };
}

export const listOwnRegistrations = query('listOwnRegistrations', {
  route: 'GET registrations',
  summary: 'List your registrations and those shared with you, newest first',
  access: 'signedIn',
  input: paging,
  output: pageOf(shown.extend({ event: eventSummary })),
  show: (page, tools) =>
    listOwn({ ...perEventList, show: showWithEvent }, { ...page, descending: true }, tools),
});

export const exportRegistrations = dossier('registrations', (tools) =>
  everyItem(listOwnRegistrations, tools),
);
