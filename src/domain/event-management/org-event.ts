import { z } from 'zod';
import { aggregate, refuse, type NewEvent, type Stream } from '../../kernel/index.ts';
import { isOver, period } from './period.ts';
import {
  afterPromotion,
  afterRelease,
  afterTaking,
  noSeating,
  promotionFor,
  type Seating,
} from './seating.ts';

export const eventStatus = z.enum(['scheduled', 'cancelled']);

export const details = z.object({
  title: z.string(),
  location: z.string(),
  timeZone: z.string(),
  ...period.shape,
  capacity: z.int(),
  status: eventStatus,
});
export type Details = z.output<typeof details>;

const ofEvent = z.object({ orgEventId: z.string() });
const announced = ofEvent.extend({
  ...details.omit({ startsAt: true, endsAt: true }).shape,
  dates: period,
});
const ofPlace = ofEvent.extend({
  registrationId: z.string(),
  place: z.int(),
  isSeated: z.boolean(),
});

const events = {
  EventCreated: announced.extend({ organizerId: z.string() }),
  EventUpdated: announced.extend({ changed: z.array(z.string()) }),
  EventCancelled: ofEvent.extend({ reason: z.string().optional() }),
  PlaceTaken: ofPlace,
  PlaceReleased: ofPlace,
  WaitlistPromoted: ofEvent.extend({ first: z.int(), last: z.int(), count: z.int() }),
  ReminderFellDue: ofEvent.extend({ startsAt: z.string() }),
};
export type OrgEventFact = NewEvent<typeof events>;

export interface OrgEvent extends Details {
  readonly seating: Seating;
  /** The start that the last reminder gave. */
  readonly remindedOf: string | null;
}

export const noDetails: Details = {
  title: '',
  location: '',
  timeZone: 'UTC',
  startsAt: '',
  endsAt: '',
  capacity: 0,
  status: 'scheduled',
};
const initial: OrgEvent = { ...noDetails, seating: noSeating, remindedOf: null };

export function withDetails<State extends Details>(
  state: State,
  data: z.output<typeof announced>,
): State {
  return { ...state, ...details.parse({ ...data, ...data.dates }) };
}

export function announcement(orgEventId: string, of: Details): z.output<typeof announced> {
  return announced.parse({ ...of, orgEventId, dates: of });
}

export const orgEvent = aggregate('org-event', {
  events,
  initial,
  evolve: {
    EventCreated: withDetails,
    EventUpdated: withDetails,
    EventCancelled: (state) => ({ ...state, status: 'cancelled' as const }),
    PlaceTaken: (state, data) => ({ ...state, seating: afterTaking(state.seating, data) }),
    PlaceReleased: (state, data) => ({ ...state, seating: afterRelease(state.seating, data) }),
    WaitlistPromoted: (state, data) => ({ ...state, seating: afterPromotion(state.seating, data) }),
    ReminderFellDue: (state, { startsAt }) => ({ ...state, remindedOf: startsAt }),
  },
});

export const closures = {
  event_cancelled: 'The event is cancelled.',
  event_over: 'The event is over.',
};
type Closure = keyof typeof closures;

/** Why the event takes nobody and nothing more, if it does not. */
export function closureOf(event: Details, now: number): Closure | undefined {
  if (event.status === 'cancelled') return 'event_cancelled';
  return isOver(event, now) ? 'event_over' : undefined;
}

/** For the commands of other streams, which need an event that exists and is open. */
export function refusalBy(
  { acl, state }: Stream<OrgEvent>,
  now: number,
): ReturnType<typeof refuse<Closure | 'not_found'>> | undefined {
  const code = acl ? closureOf(state, now) : 'not_found';
  return code && refuse(code);
}

/** Goes in the commit that frees the seats, so that no newcomer can take one first. */
export function promotions(orgEventId: string, event: OrgEvent, now: number): OrgEventFact[] {
  const promotion = !closureOf(event, now) && promotionFor(event.seating, event.capacity);
  return promotion ? [{ type: 'WaitlistPromoted', data: { orgEventId, ...promotion } }] : [];
}
