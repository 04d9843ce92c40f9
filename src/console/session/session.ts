import { decodeJwt } from 'jose/jwt/decode';
import { createContext, use } from 'react';

export const homePath = '/console/';

/** Who the token says is here. The server checks it; the console only chooses what to show. */
export interface Person {
  readonly sub: string;
  readonly name: string;
  readonly isStaff: boolean;
}

const tokenKey = 'waybill.token';
const refusedKey = 'waybill.refused';

export const storedToken = (): string | null => sessionStorage.getItem(tokenKey);

export function storeToken(token: string): void {
  sessionStorage.removeItem(refusedKey);
  sessionStorage.setItem(tokenKey, token);
}

export function personOf(token: string): Person {
  const { sub = '', name, roles } = decodeJwt(token);
  return {
    sub,
    name: typeof name === 'string' ? name : sub,
    isStaff: [roles].flat().includes('operator'),
  };
}

/** The address stays, so signing in again comes back to the same page. */
export function endRefusedSession(): void {
  sessionStorage.removeItem(tokenKey);
  sessionStorage.setItem(refusedKey, 'true');
  location.reload();
}

export function signOut(nextAddress = homePath): void {
  sessionStorage.clear();
  location.assign(nextAddress);
}

export const wasRefused = (): boolean => sessionStorage.getItem(refusedKey) !== null;

export const PersonContext = createContext<Person>({ sub: '', name: '', isStaff: false });

export const usePerson = (): Person => use(PersonContext);

/** Those that a thing is only shared with may not. */
export function useMayChange(ownerId: string | null): boolean {
  const { sub, isStaff } = usePerson();
  return isStaff || ownerId === sub;
}
