import { z } from 'zod';
import { aggregate, personalRef, type Evolve } from '../../../kernel/index.ts';

export const registrationStatus = z.enum(['pending', 'registered', 'waitlisted', 'cancelled']);
type Status = z.output<typeof registrationStatus>;

export const preferences = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]),
);

const attendee = z.object({
  registrationId: z.string(),
  orgEventId: z.string(),
  userId: z.string(),
  name: personalRef,
  email: personalRef,
});
const applicant = attendee.extend({ regType: z.string(), preferences });
const place = z.int().describe('In order of arrival at the event, from 1');

const events = {
  RegistrationRequested: applicant,
  /** The event closed between the request and its turn. */
  RegistrationRefused: attendee.extend({ code: z.string(), detail: z.string().optional() }),
  AttendeeRegistered: applicant.extend({ place, fromWaitlist: z.boolean() }),
  AttendeeWaitlisted: attendee.extend({ place }),
  AttendeeReminded: attendee.extend({ startsAt: z.string() }),
  /** The event was cancelled. */
  AttendeeTurnedAway: attendee.extend({ place }),
  RegistrationCancelled: attendee.extend({ place }),
};

export interface Registration {
  readonly applicant: z.output<typeof applicant>;
  readonly requestedAt: string;
  readonly status: Status;
  /** 0 until the event has given one. */
  readonly place: number;
  /** How the request ended, which is also what a repeat of it is told. */
  readonly verdict?: {
    readonly version: number;
    readonly answer?: { readonly status: Status };
    readonly refusal?: { readonly code: string; readonly detail: string | undefined };
  };
  /** The start that the last reminder gave. */
  readonly remindedOf?: string;
}

const initial: Registration = {
  applicant: {
    registrationId: '',
    orgEventId: '',
    userId: '',
    name: '',
    email: '',
    regType: '',
    preferences: {},
  },
  requestedAt: '',
  status: 'pending',
  place: 0,
};

function placed(state: Registration, status: Status, place: number, version: number): Registration {
  return { ...state, status, place, verdict: state.verdict ?? { version, answer: { status } } };
}

/** The cases that change what a reader is shown. */
export const visibleChanges: Omit<Evolve<typeof events, Registration>, 'AttendeeReminded'> = {
  RegistrationRequested: (state, applicant, { occurredAt: requestedAt }) => ({
    ...state,
    applicant,
    requestedAt,
  }),
  RegistrationRefused: (state, { code, detail }, { version }) => ({
    ...state,
    status: 'cancelled',
    verdict: { version, refusal: { code, detail } },
  }),
  AttendeeRegistered: (state, { place }, { version }) =>
    placed(state, 'registered', place, version),
  AttendeeWaitlisted: (state, { place }, { version }) =>
    placed(state, 'waitlisted', place, version),
  AttendeeTurnedAway: (state, { place }, { version }) => placed(state, 'cancelled', place, version),
  RegistrationCancelled: (state) => ({ ...state, status: 'cancelled' }),
};

/** The event's stream decides who has a seat. This one records it for the person. */
export const registration = aggregate('registration', {
  events,
  initial,
  evolve: {
    ...visibleChanges,
    AttendeeReminded: (state, { startsAt }) => ({ ...state, remindedOf: startsAt }),
  },
});
