import { z } from 'zod';
import { refuse, streamId, sub } from '../../../kernel/index.ts';
import { text } from '../../shared/text.ts';
import { endsAfterStart, times } from '../period.ts';
import { engagement, engagementKind, engagementStatus, isAt } from './engagement.ts';
import { planRefusals, propose, requestOf } from './proposal.ts';

const ofEvent = z.strictObject({ eventId: streamId });
const room = text(100).meta({ example: 'Main hall' });
const role = text(100).meta({ example: 'Usher' });
const title = text(200);
const speakers = z.array(sub).max(10).describe('The `sub` of each, not their names');

export const engagementAnswer = z.object({ status: engagementStatus });

const scheduling = {
  access: 'staff',
  creates: 'always',
  answer: engagementAnswer,
  refusals: planRefusals,
} as const;

export const scheduleSession = engagement.command('scheduleSession', {
  ...scheduling,
  route: 'POST events/{eventId}/sessions',
  summary: 'Put a session in the programme',
  input: ofEvent
    .extend({ title, room, ...times, speakers: speakers.default([]) })
    .check(endsAfterStart),
  owner: () => null,
  gather: ({ eventId, speakers, ...session }, tools) =>
    propose(
      { engagementId: tools.id, orgEventId: eventId, kind: 'session' },
      { ...session, revision: 1, people: [...new Set(speakers)] },
      tools,
    ),
  decide: (_, __, { facts, now }) => requestOf(facts, now),
});

export const scheduleShift = engagement.command('scheduleShift', {
  ...scheduling,
  route: 'POST events/{eventId}/shifts',
  summary: 'Give a person a shift',
  input: ofEvent
    .extend({ userId: sub, role, ...times, room: room.optional() })
    .check(endsAfterStart),
  owner: ({ userId }) => userId,
  gather: ({ eventId, userId, role, ...shift }, tools) =>
    propose(
      { engagementId: tools.id, orgEventId: eventId, kind: 'shift' },
      { ...shift, revision: 1, title: role, people: [userId] },
      tools,
    ),
  decide: (_, __, { facts, now }) => requestOf(facts, now),
});

const movable = z.strictObject({ room, ...times }).partial();

export const moveEngagement = engagementKind.options.map((kind) =>
  engagement.command(`move-${kind}`, {
    route: `PATCH events/{eventId}/${kind}s/{id}`,
    summary: `Move a ${kind} to another time or room. If that is refused, it stays where it was`,
    access: 'staff',
    input: ofEvent.extend(movable.shape).check(endsAfterStart),
    answer: engagementAnswer,
    refusals: {
      ...planRefusals,
      already_cancelled: `The ${kind} is cancelled.`,
      change_in_progress: `The ${kind} is being changed. Try again shortly.`,
    },
    async gather({ eventId, ...changes }, tools) {
      const { state } = await tools.read(engagement, tools.id);
      if (!isAt(state, eventId, kind)) return undefined;
      return propose(state.subject, { ...state.plan, ...changes }, tools);
    },
    decide({ status, plan, isChanging }, _, { facts: proposal, now, version }) {
      if (!proposal) return refuse('not_found');
      if (status === 'cancelled') return refuse('already_cancelled');
      if (isChanging || proposal.plan.revision !== plan.revision) {
        return refuse('change_in_progress');
      }
      const revised = { ...proposal.plan, revision: version + 1 };
      return requestOf({ ...proposal, plan: revised }, now, plan);
    },
  }),
);

export const cancelEngagement = engagementKind.options.map((kind) =>
  engagement.command(`cancel-${kind}`, {
    route: `POST events/{eventId}/${kind}s/{id}/cancellation`,
    summary: `Cancel a ${kind}`,
    access: 'staff',
    input: ofEvent,
    answer: engagementAnswer,
    decide(state, { eventId }) {
      if (!isAt(state, eventId, kind)) return refuse('not_found');
      const { status, subject, plan } = state;
      if (status === 'cancelled') return [];
      return [{ type: 'EngagementCancelled', data: { ...subject, plan } }];
    },
  }),
);
