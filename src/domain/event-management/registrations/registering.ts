import { z } from 'zod';
import { personal, refuse, sharing, streamId, sub } from '../../../kernel/index.ts';
import { email, text } from '../../shared/text.ts';
import { closures, orgEvent, refusalBy } from '../org-event.ts';
import { preferences, registration, registrationStatus } from './registration.ts';

const mostPreferenceCharacters = 2000;
const answer = z.object({ status: registrationStatus });

export const register = registration.command('request', {
  route: 'POST events/{eventId}/registrations',
  summary: 'Register for an event, or join its waitlist if it is full',
  access: 'signedIn',
  input: z.strictObject({
    eventId: streamId,
    name: personal(text(200).meta({ example: 'Attendee One' })),
    email: personal(email('attendee@example.com')),
    type: text(50).default('general'),
    preferences: preferences
      .refine(
        (given) => JSON.stringify(given).length <= mostPreferenceCharacters,
        `Use at most ${mostPreferenceCharacters} characters of JSON`,
      )
      .default({})
      .describe('Published, and never erased: put nothing here that identifies a person'),
    userId: sub.optional().describe('Whose registration it is. By default, yours'),
  }),
  staffOnly: ['userId'],
  creates: 'always',
  owner: ({ userId }, caller) => userId ?? caller.sub,
  unique: { field: 'email', within: 'eventId', until: ({ status }) => status === 'cancelled' },
  answer,
  refusals: closures,
  gather: ({ eventId }, { read }) => read(orgEvent, eventId),
  decide(_, input, { id, caller, now, facts: event }) {
    const data = {
      registrationId: id,
      orgEventId: event.id,
      userId: input.userId ?? caller.sub ?? '',
      name: input.name.ref,
      email: input.email.ref,
      regType: input.type,
      preferences: input.preferences,
    };
    return refusalBy(event, now) ?? [{ type: 'RegistrationRequested', data }];
  },
});

export const cancelRegistration = registration.command('cancel', {
  route: 'POST events/{eventId}/registrations/{id}/cancellation',
  summary: 'Cancel a registration. Its seat goes to the head of the waitlist',
  access: 'owner',
  input: z.strictObject({ eventId: streamId }),
  answer,
  refusals: { registration_pending: 'The registration has no place yet. Try again shortly.' },
  decide({ applicant, status, place }, { eventId }) {
    if (eventId !== applicant.orgEventId) return refuse('not_found');
    if (status === 'pending') return refuse('registration_pending');
    if (status === 'cancelled') return [];
    return [{ type: 'RegistrationCancelled', data: { ...applicant, place } }];
  },
});

export const registrationSharing = sharing(registration, 'registrations/{id}');
