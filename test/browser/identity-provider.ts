import { createHash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { anyLoopbackPort, loopback } from '../stand-ins/loopback.ts';

const person = { sub: 'customer-1', name: 'Traveller One' };

/** An OIDC provider that signs one person in at once, and insists on PKCE. */
export async function startIdentityProvider() {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = [await exportJWK(publicKey)];
  const authorizations = new Map<string, URLSearchParams>();
  const refreshToken = randomUUID();
  const state = {
    lifeSeconds: 3600,
    roles: [] as string[],
    isRefusing: false,
    grants: [] as string[],
  };

  const sign = (aud: string) =>
    new SignJWT({ ...person, roles: state.roles, iss: issuer, aud })
      .setProtectedHeader({ alg: 'ES256' })
      .setIssuedAt()
      .setExpirationTime(`${state.lifeSeconds}s`)
      .sign(privateKey);

  function authorize(query: URLSearchParams): string {
    const code = randomUUID();
    authorizations.set(code, query);
    const outcome = state.isRefusing ? 'error=access_denied' : `code=${code}`;
    return `${query.get('redirect_uri')}?${outcome}&state=${query.get('state')}`;
  }

  function isGranted(form: URLSearchParams): boolean {
    if (form.has('refresh_token')) return form.get('refresh_token') === refreshToken;
    const asked = authorizations.get(form.get('code') ?? '');
    const proof = createHash('sha256').update(form.get('code_verifier') ?? '');
    return asked?.get('code_challenge') === proof.digest('base64url');
  }

  async function grant(form: URLSearchParams) {
    if (!isGranted(form) || form.get('client_id') !== 'console') return { error: 'invalid_grant' };
    state.grants.push(form.get('grant_type') ?? '');
    return {
      token_type: 'Bearer',
      access_token: await sign('waybill'),
      id_token: await sign('console'),
      refresh_token: refreshToken,
      expires_in: state.lifeSeconds,
    };
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? '', issuer);
    const redirect = (location: string) => response.writeHead(302, { location }).end();
    const json = (body: object) =>
      response
        .writeHead('error' in body ? 400 : 200, {
          'content-type': 'application/json',
          'access-control-allow-origin': '*',
        })
        .end(JSON.stringify(body));

    if (pathname === '/authorize') return redirect(authorize(query));
    if (pathname === '/sign-out') return redirect(query.get('post_logout_redirect_uri') ?? '');
    if (pathname === '/token') return json(await grant(new URLSearchParams(await text(request))));
    if (pathname === '/keys') return json({ keys });
    return json({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      end_session_endpoint: `${issuer}/sign-out`,
    });
  });
  const { host, close } = await loopback(server.listen(anyLoopbackPort));
  const issuer = `http://${host}`;

  const settings = {
    AUTH_ISSUER: issuer,
    AUTH_AUDIENCE: 'waybill',
    AUTH_JWKS_URL: `${issuer}/keys`,
    CONSOLE_CLIENT_ID: 'console',
    CONSOLE_SCOPE: 'openid offline_access',
  };
  return { state, settings, sign, close };
}
