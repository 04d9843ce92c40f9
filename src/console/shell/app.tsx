import { QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { BrowserRouter, Navigate, Route, Routes } from 'react-router';
import { queryClient } from '../api/query-client.ts';
import type { Arrival } from '../session/arrival.ts';
import { PersonContext, signOut, type Person } from '../session/session.ts';
import { SignInPage } from '../session/sign-in-page.tsx';
import { staffAreas } from '../staff/routes.tsx';
import { travellerArea } from '../traveller/routes.tsx';
import { Layout } from './layout.tsx';
import { MissingPage } from './missing-page.tsx';
import { Theme } from './theme.tsx';

export function App({ arrival }: { arrival: Arrival }): ReactNode {
  const { person, provider } = arrival;
  return (
    <Theme>
      {person ? <SignedIn person={person} provider={provider} /> : <SignInPage {...arrival} />}
    </Theme>
  );
}

function SignedIn({ person, provider }: Arrival & { person: Person }): ReactNode {
  const areas = person.isStaff ? [...staffAreas, travellerArea] : [travellerArea];
  const [home] = areas.flatMap(({ navigation }) => navigation);

  return (
    <PersonContext value={person}>
      <QueryClientProvider client={queryClient}>
        <BrowserRouter basename="/console">
          <Routes>
            <Route element={<Layout areas={areas} onSignOut={provider?.signOut ?? signOut} />}>
              {home && <Route index element={<Navigate to={home.to} replace />} />}
              {areas
                .flatMap(({ routes }) => routes)
                .map(({ path, Page }) => (
                  <Route key={path} path={path} element={<Page />} />
                ))}
              <Route path="*" element={<MissingPage />} />
            </Route>
          </Routes>
        </BrowserRouter>
      </QueryClientProvider>
    </PersonContext>
  );
}
