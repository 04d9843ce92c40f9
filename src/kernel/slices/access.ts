import type { Acl, NewEvent } from './events.ts';

export interface Caller {
  /** Null when a part of the system acts, not a person. */
  readonly sub: string | null;
  readonly isStaff: boolean;
  readonly actor: string;
}

export interface Person extends Caller {
  readonly sub: string;
}

/**
 * `signedIn`: anyone with a token. `staff`: staff alone. `owner`: the stream's owner and staff, and
 * for reading also those that it is shared with.
 */
export type Access = 'signedIn' | 'owner' | 'staff';

export interface Route<Rule extends Access = Access> {
  /** Under `/api/v1`. `{id}` names the stream. */
  readonly route: `${'GET' | 'POST' | 'PUT' | 'PATCH'} ${string}`;
  readonly access: Rule;
  readonly summary: string;
}

export function person(sub: string, isStaff: boolean): Person {
  return { sub, isStaff, actor: `person:${sub}` };
}

export function service(name: string): Caller {
  return { sub: null, isStaff: true, actor: `service:${name}` };
}

export function readersOf(acl: Acl | null): string[] {
  const { owner = null, sharedWith = [] } = acl ?? {};
  return owner === null ? sharedWith : [owner, ...sharedWith];
}

/** Staff count as the owner of everything. */
export function isOwner(acl: Acl | null, caller: Caller): boolean {
  return caller.isStaff || acl?.owner === caller.sub;
}

/** Whether a stream exists as far as this caller may know. */
export function isVisible(acl: Acl | null, caller: Caller, access: Access = 'owner'): boolean {
  if (acl === null) return false;
  return (
    access === 'signedIn' || caller.isStaff || readersOf(acl).some((sub) => sub === caller.sub)
  );
}

export function aclAfter(acl: Acl, { type, data }: NewEvent): Acl {
  if (type !== 'AccessGranted' && type !== 'AccessRevoked') return acl;
  const { sub } = data as { sub: string };
  const others = (acl.sharedWith ?? []).filter((other) => other !== sub);
  return { ...acl, sharedWith: type === 'AccessGranted' ? [...others, sub] : others };
}
