import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { person, type Person } from '../kernel/slices/access.ts';
import { messageOf, UnavailableError } from '../kernel/support/errors.ts';
import { Problem } from './problems.ts';

export interface Issuer {
  readonly issuer: string;
  readonly audience: string;
  readonly keys: JWTVerifyGetKey;
  /** How the console signs people in with this issuer. */
  readonly console?: { readonly clientId: string; readonly scope: string } | undefined;
}

export function remoteIssuer(issuer: string, audience: string, keysUrl: string): Issuer {
  return { issuer, audience, keys: createRemoteJWKSet(new URL(keysUrl)) };
}

interface Bearer {
  readonly caller: Person;
  readonly expiresAt: number;
}

/** Bounds how long a token outlives the withdrawal of its signing key. */
const longestTrustMs = 5 * 60_000;
const cachedCharacters = 8_000_000;

export class Tokens {
  // Checking a signature costs more than the rest of a command.
  readonly #verified = new LRUCache<string, Bearer & { until: number }>({
    maxSize: cachedCharacters,
    sizeCalculation: (_, header) => header.length,
  });
  readonly #issuer: Issuer;

  constructor(issuer: Issuer) {
    this.#issuer = issuer;
  }

  bearerOf(authorization: string | null, now: number): Bearer | Promise<Bearer> {
    const known = authorization === null ? undefined : this.#verified.get(authorization);
    return known && now < known.until ? known : this.#verify(authorization ?? '', now);
  }

  async #verify(authorization: string, now: number): Promise<Bearer> {
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!token) throw unauthenticated('Send "Authorization: Bearer <token>".');
    const { issuer, audience } = this.#issuer;
    const checks = { issuer, audience, algorithms: ['RS256', 'ES256'], requiredClaims: ['exp'] };
    const { payload } = await jwtVerify(token, this.#keyFor, checks).catch((error: unknown) => {
      if (error instanceof UnavailableError) throw error;
      throw unauthenticated(`The token was not accepted: ${messageOf(error)}.`);
    });

    const { sub, roles, exp = 0 } = payload;
    if (typeof sub !== 'string' || sub === '') throw unauthenticated('The token has no "sub".');
    const caller = person(sub, [roles].flat().includes('operator'));
    const expiresAt = exp * 1000;
    const bearer = { caller, expiresAt, until: Math.min(expiresAt, now + longestTrustMs) };
    this.#verified.set(authorization, bearer);
    return bearer;
  }

  /** An issuer that cannot be reached is our outage, not the caller's bad token. */
  readonly #keyFor: JWTVerifyGetKey = async (header, token) => {
    try {
      return await this.#issuer.keys(header, token);
    } catch (cause) {
      const isTokensFault =
        cause instanceof errors.JWKSNoMatchingKey ||
        cause instanceof errors.JWKSMultipleMatchingKeys;
      if (isTokensFault) throw cause;
      throw new UnavailableError(`The issuer's keys cannot be read: ${messageOf(cause)}`, {
        cause,
      });
    }
  };
}

function unauthenticated(detail: string): Problem {
  return new Problem('unauthenticated', detail, { headers: { 'www-authenticate': 'Bearer' } });
}
