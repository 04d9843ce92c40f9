import { z } from 'zod';
import { isOwner } from './access.ts';
import type { Aggregate, Declarations } from './aggregate.ts';
import type { Command } from './command.ts';
import type { EventSchemas } from './events.ts';
import { sub } from './ids.ts';
import type { Query } from './query.ts';
import { refuse } from './refusal.ts';

/** Every commit repeats the ACL. */
const mostReaders = 20;
const reader = z.strictObject({ sub });

/** Routes under `path` by which an owner lets other people read a stream, though not change it. */
export function sharing<Events extends EventSchemas, State>(
  source: Aggregate<Events, State> & Declarations<Events, State>,
  path: `${string}/{id}`,
): [share: Command<{ sub: string }>, unshare: Command<{ sub: string }>, list: Query] {
  const { category } = source;
  // Any stream can hold the kernel's events, which its own declaration does not list.
  const of = source as unknown as Declarations<EventSchemas, unknown>;
  return [
    of.command('share', {
      route: `POST ${path}/shares`,
      summary: `Let another person read this ${category}`,
      access: 'owner',
      input: reader,
      refusals: { too_many_readers: `It can be shared with ${mostReaders} people at most.` },
      decide(_, data, { acl }) {
        const { owner, sharedWith = [] } = acl ?? {};
        if (data.sub === owner || sharedWith.includes(data.sub)) return [];
        if (sharedWith.length >= mostReaders) return refuse('too_many_readers');
        return [{ type: 'AccessGranted', data }];
      },
    }),
    of.command('unshare', {
      route: `POST ${path}/shares/revocation`,
      summary: `Stop sharing this ${category} with a person`,
      access: 'owner',
      input: reader,
      decide: (_, data, { acl }) =>
        acl?.sharedWith?.includes(data.sub) ? [{ type: 'AccessRevoked', data }] : [],
    }),
    of.query(`${category}.listShares`, {
      route: `GET ${path}/shares`,
      summary: `List the people that this ${category} is shared with`,
      access: 'owner',
      refusals: { forbidden: 'Only the owner may see this.' },
      output: z.object({ items: z.array(reader), next: z.null() }),
      show: ({ acl }, _, { caller }) =>
        isOwner(acl, caller)
          ? { items: (acl?.sharedWith ?? []).map((sub) => ({ sub })), next: null }
          : refuse('forbidden'),
    }),
  ];
}
