import { homePath, personOf, storedToken, storeToken, wasRefused, type Person } from './session.ts';

export interface OidcSettings {
  readonly authority: string;
  readonly clientId: string;
  readonly scope: string;
}

/** What the console knows before it draws anything. */
export interface Arrival {
  readonly person?: Person;
  readonly trouble?: string;
  /** Only where an identity provider is configured. */
  readonly provider?: { signIn(): Promise<void>; readonly signOut: () => void };
}

const linkPrefix = '#token=';

/** Takes the token out of the address, where history and screenshots would keep it. */
function takeLinkedToken(): string | undefined {
  const { hash, pathname, search } = location;
  if (!hash.startsWith(linkPrefix)) return undefined;
  history.replaceState(null, '', pathname + search);
  return hash.slice(linkPrefix.length);
}

export async function arrive(): Promise<Arrival> {
  const linkedToken = takeLinkedToken();
  // A link pasted into an open console changes only the fragment, which loads nothing.
  addEventListener('hashchange', () => {
    if (location.hash.startsWith(linkPrefix)) location.reload();
  });

  let provider;
  try {
    const config = await fetch(`${homePath}config.json`);
    const { oidc } = (await config.json()) as { oidc: OidcSettings | null };
    if (oidc) {
      // Links are ignored here: a stranger's would sign its reader in as the stranger.
      provider = (await import('./oidc.ts')).identityProvider(oidc);
      await provider.finishSignIn();
    } else if (linkedToken) storeToken(linkedToken);

    const token = storedToken();
    if (token) return { provider, person: personOf(token) };
    return { provider, trouble: wasRefused() ? 'Your session has ended.' : undefined };
  } catch (error) {
    return { provider, trouble: `Signing in did not work: ${(error as Error).message}` };
  }
}
