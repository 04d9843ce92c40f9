import { OidcClient, UserManager } from 'oidc-client-ts';
import type { OidcSettings } from './arrival.ts';
import { homePath, signOut, storeToken } from './session.ts';

const callbackPath = `${homePath}signed-in`;

interface IdentityProvider {
  signIn(): Promise<void>;
  /** Redeems the code, if the provider has just sent the browser back. */
  finishSignIn(): Promise<void>;
  readonly signOut: () => void;
}

/** The authorization code flow with PKCE. */
export function identityProvider({ authority, clientId, scope }: OidcSettings): IdentityProvider {
  const users = new UserManager({
    authority,
    client_id: clientId,
    scope,
    redirect_uri: location.origin + callbackPath,
    post_logout_redirect_uri: location.origin + homePath,
    // With no refresh token the library would renew in a frame, which the page's policy forbids.
    automaticSilentRenew: false,
  });

  /** If this fails, the API's next 401 ends the session. */
  async function renew(): Promise<void> {
    if ((await users.getUser())?.refresh_token) await users.signinSilent().catch(() => undefined);
  }
  users.events.addAccessTokenExpiring(renew);
  users.events.addUserLoaded((user) => storeToken(user.access_token));

  async function providersSignOutAddress(): Promise<string> {
    const hint = { id_token_hint: (await users.getUser())?.id_token };
    return (await new OidcClient(users.settings).createSignoutRequest(hint)).url;
  }

  return {
    signIn: () => users.signinRedirect({ state: location.pathname + location.search }),

    async finishSignIn() {
      const { href, pathname } = location;
      if (pathname !== callbackPath) {
        // Reading the stored user also starts the timer for renewal.
        if ((await users.getUser())?.expired) await renew();
        return;
      }
      history.replaceState(null, '', homePath);
      const { state } = await users.signinRedirectCallback(href);
      history.replaceState(null, '', state as string);
    },

    signOut() {
      // A provider may have no page for this, or be down. The session here ends all the same.
      void providersSignOutAddress().then(signOut, () => signOut());
    },
  };
}
