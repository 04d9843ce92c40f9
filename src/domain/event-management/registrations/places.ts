import { z } from 'zod';
import { processor, refuse } from '../../../kernel/index.ts';
import { closureOf, closures, orgEvent, promotions } from '../org-event.ts';
import { afterRelease, isSeated, nextPlace } from '../seating.ts';
import { registration, type Registration } from './registration.ts';

const afterTheTaking = z.object({
  seating: z.object({ lastPlace: z.int(), waitlisted: z.int() }),
});

export const takePlace = orgEvent.command('takePlace', {
  input: z.object({ registrationId: z.string() }),
  answer: afterTheTaking,
  refusals: closures,
  decide(event, { registrationId }, { id: orgEventId, now }) {
    const closure = closureOf(event, now);
    if (closure) return refuse(closure);
    const place = nextPlace(event.seating, event.capacity);
    return [{ type: 'PlaceTaken', data: { orgEventId, registrationId, ...place } }];
  },
});

/** Sent once for a place, since a registration is cancelled once. */
export const releasePlace = orgEvent.command('releasePlace', {
  input: z.object({ registrationId: z.string(), place: z.int() }),
  decide(event, { registrationId, place }, { id: orgEventId, now }) {
    if (event.status === 'cancelled') return [];
    // Not the registration's word for it: a promotion may be on its way there.
    const released = { place, isSeated: isSeated(event.seating, place) };
    return [
      { type: 'PlaceReleased', data: { orgEventId, registrationId, ...released } },
      ...promotions(orgEventId, { ...event, seating: afterRelease(event.seating, released) }, now),
    ];
  },
});

/** Also records a promotion, which may overtake the first word of the place. */
export const recordPlace = registration.command('recordPlace', {
  input: z.object({ place: z.int(), isSeated: z.boolean() }),
  decide({ applicant, status }, { place, isSeated }) {
    const fromWaitlist = status === 'waitlisted';
    if (isSeated && (fromWaitlist || status === 'pending')) {
      return [{ type: 'AttendeeRegistered', data: { ...applicant, place, fromWaitlist } }];
    }
    if (status !== 'pending') return [];
    return [{ type: 'AttendeeWaitlisted', data: { ...applicant, place } }];
  },
});

export const recordRefusal = registration.command('recordRefusal', {
  input: z.object({ code: z.string(), detail: z.string().optional() }),
  decide: ({ applicant }, refusal) => [
    { type: 'RegistrationRefused', data: { ...applicant, ...refusal } },
  ],
});

export const allotPlaces = processor('allot-places', {
  source: registration,
  beforeAnswer: true,
  on: {
    async RegistrationRequested({ data: { registrationId, orgEventId, name, email } }, tools) {
      const { recall, attempt, send, forget, answer } = tools;

      async function apply(): Promise<Registration> {
        const taken = await attempt(takePlace, orgEventId, { registrationId });
        if (taken.refusal) return (await send(recordRefusal, registrationId, taken.refusal)).state;
        const { lastPlace: place, waitlisted } = afterTheTaking.parse(taken.answer).seating;
        return (await send(recordPlace, registrationId, { place, isSeated: waitlisted === 0 }))
          .state;
      }

      // A repeated command is harmless, but would make a busy event's batch conflict.
      const { state } = await recall(registration, registrationId);
      const { verdict } = state.verdict ? state : await apply();
      if (verdict?.refusal) await Promise.all([name, email].map(forget));
      if (verdict) answer(verdict);
    },
    RegistrationCancelled: ({ data }, { send }) => send(releasePlace, data.orgEventId, data),
  },
});
