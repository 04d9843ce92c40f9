import { z } from 'zod';
import {
  aggregate,
  digest,
  isOwner,
  isVisible,
  processor,
  query,
  refuse,
  sub,
} from '../../kernel/index.ts';

const ofPerson = z.object({ userId: z.string() });
const status = z.enum(['requested', 'done']);

const initial: { status: z.output<typeof status>; lastRequest: number } = {
  status: 'done',
  lastRequest: 0,
};

/** One stream for each person who has asked. Their `sub` stays, as a pseudonym. */
export const erasure = aggregate('erasure', {
  events: { ErasureRequested: ofPerson, PersonErased: ofPerson },
  initial,
  evolve: {
    ErasureRequested: (_, __, { version }) => ({
      status: 'requested' as const,
      lastRequest: version,
    }),
    PersonErased: (state) => ({ ...state, status: 'done' as const }),
  },
});

export const requestErasure = erasure.command('request', {
  route: 'POST people/{sub}/erasure',
  summary: "Erase a person's data, once their bookings have settled",
  access: 'signedIn',
  input: z.strictObject({ sub }),
  target: ({ sub }) => digest(sub),
  creates: 'ifMissing',
  owner: ({ sub }) => sub,
  continues: true,
  answer: z.object({ status }),
  decide: (_, { sub }, { caller }) =>
    isOwner({ owner: sub }, caller)
      ? [{ type: 'ErasureRequested', data: { userId: sub } }]
      : refuse('not_found'),
});

export const recordErasure = erasure.command('record', {
  input: ofPerson.extend({ request: z.int() }),
  decide: ({ lastRequest }, { userId, request }) =>
    request === lastRequest ? [{ type: 'PersonErased', data: { userId } }] : [],
});

export const getErasure = query('getErasure', {
  route: 'GET people/{sub}/erasure',
  summary: "See whether a person's last erasure is done",
  access: 'signedIn',
  input: z.object({ sub }),
  output: z.object({ id: z.string(), version: z.int(), status }),
  async show({ sub }, { read, caller }) {
    const { id, version, acl, state } = await read(erasure, digest(sub));
    return isVisible(acl, caller) ? { id, version, status: state.status } : refuse('not_found');
  },
});

export const erasePerson = processor('erase-person', {
  source: erasure,
  on: {
    async ErasureRequested({ aggregateId: id, version, occurredAt, data: { userId } }, tools) {
      const { read, system, send, againAt, now } = tools;
      const { status, lastRequest } = (await read(erasure, id)).state;
      // An old request that comes again must not take what the person has given since.
      if (status === 'done' || lastRequest !== version) return;
      if (await system.erase(userId)) return send(recordErasure, id, { userId, request: version });
      const waitedMs = now() - Date.parse(occurredAt);
      return againAt(now() + Math.round(Math.min(250 + waitedMs / 10, 60_000)));
    },
  },
});
