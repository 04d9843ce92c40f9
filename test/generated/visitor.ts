import { maxHeaderSize } from 'node:http';
import { localIssuer } from '../../src/local/local-issuer.ts';
import { secretsIn } from '../../src/local/secrets.ts';
import type { Seen } from './knowledge.ts';
import { requestOf, type Draft } from './requests.ts';
import { operationAt, untruthIn, type Answer, type Operation } from './spec.ts';
import { secret, subs, type Role, type World } from './world.ts';

const ownersKinds = ['accounts', 'transfers', 'bookings', 'payments', 'registrations', 'shifts'];

async function answerIn(response: Response): Promise<Answer> {
  const { status, headers, body } = response;
  const [type = ''] = (headers.get('content-type') ?? '').split(';');
  if (type !== 'text/event-stream' || !body) return { status, type, text: await response.text() };
  let received = '';
  for await (const piece of body.pipeThrough(new TextDecoderStream())) {
    const text = /(?:^|\n)data: ?([^\n]*)\n/.exec((received += piece))?.[1];
    if (text) return { status, type, text };
  }
  return { status, type, text: 'null' };
}

/** Sends requests, and notes each answer that breaks a rule which holds for all of them. */
export function visitorOf({ system, ids }: World) {
  const issuer = localIssuer(secretsIn(system.folder));
  const tokens = {
    staff: issuer.sign(subs.staff, ['operator']),
    owner: issuer.sign(subs.owner, []),
    stranger: issuer.sign(subs.stranger, []),
    nobody: undefined,
  };
  const owned = [...ownersKinds, 'mailbox', 'people'].flatMap((kind) =>
    (ids[kind] ?? []).map((id) => ({ id, path: new RegExp(`/${kind}/${id}(/|\\?|$)`) })),
  );
  const faults: string[] = [];
  const succeeded = new Set<string>();
  /** By correlation id. */
  const refused = new Map<string, string>();
  const seen: Seen = { cursor: [], token: [] };
  let count = 0;

  function leakIn({ status, text }: Answer, target: string) {
    const isShown = ({ id, path }: (typeof owned)[number]) =>
      path.test(target) || text.includes(`"id":"${id}"`);
    const hasLeaked = text.includes(secret) || (status < 300 && owned.some(isShown));
    return hasLeaked ? "The stranger reached something of the owner's" : undefined;
  }

  function learnFrom({ headers }: Response, { type, text }: Answer, role: Role) {
    const [kind = '', id = ''] = headers.get('location')?.split('/').slice(-2) ?? [];
    if (role !== 'stranger') ids[kind]?.push(id);
    const token = headers.get('consistency-token');
    if (token) seen.token.push(token);
    const next = type === 'application/json' && /"next":"([^"]+)"/.exec(text)?.[1];
    if (next) seen.cursor.push(next);
  }

  async function send(role: Role, operation: Operation, draft: Draft): Promise<number> {
    const { target, headers, ...init } = requestOf(operation, draft);
    const [token, flow] = [await tokens[role], `generated-${++count}`];
    const response = await system.transport(target, {
      ...init,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
        'x-correlation-id': flow,
      },
    });
    const answer = await answerIn(response);
    const { status, text } = answer;
    // Node refuses it before the app can.
    if (status === 431 && target.length > maxHeaderSize / 2) return status;
    const reached = operationAt(operation.method, target);
    const brief = (value: unknown) => JSON.stringify(value).replace(/(.{1,9}?)\1{20,}/g, '$1…');
    const describe = () =>
      `${role}: ${init.method} ${brief([target, draft.headers, draft.body])} → ${status} ${text.slice(0, 300)}`;

    const fault =
      (status >= 500 ? 'The server failed' : undefined) ??
      untruthIn(answer, reached) ??
      (role === 'stranger' ? leakIn(answer, target) : undefined) ??
      (!token && response.ok && !reached?.security ? 'No token was needed' : undefined);
    if (fault) faults.push(`${fault}. ${describe()}`);
    if (response.ok) {
      succeeded.add(reached?.route ?? '');
      learnFrom(response, answer, role);
    } else refused.set(flow, describe());
    return status;
  }

  return { send, faults, succeeded, refused, seen };
}

export type Visitor = ReturnType<typeof visitorOf>;
