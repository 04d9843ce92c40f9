import { generateKeyPair, SignJWT } from 'jose';
import type { Issuer } from '../../../src/http/tokens.ts';

export const staff = 'operator-1';
export const customers = ['customer-1', 'customer-2', 'customer-3', 'customer-4'];

const { publicKey, privateKey } = await generateKeyPair('ES256');

export const issuer: Issuer = {
  issuer: 'https://issuer.example.com',
  audience: 'waybill',
  keys: () => publicKey,
};

export const tokens = new Map<string, string>();
for (const sub of [staff, ...customers]) {
  const token = new SignJWT({ sub, roles: sub === staff ? ['operator'] : [] })
    .setProtectedHeader({ alg: 'ES256' })
    .setIssuer(issuer.issuer)
    .setAudience(issuer.audience)
    .setExpirationTime(new Date('2040-01-01'));
  tokens.set(sub, await token.sign(privateKey));
}
