import { Alert, Button, Card, Center, Code, Stack, Text, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Brand } from '../shell/brand.tsx';
import type { Arrival } from './arrival.ts';

export function SignInPage({ provider, trouble: troubleOnArrival }: Arrival): ReactNode {
  const [trouble, setTrouble] = useState(troubleOnArrival);
  const signIn = (): void => {
    provider?.signIn().catch(() => setTrouble('The sign-in service cannot be reached.'));
  };
  return (
    <Center component="main" mih="100dvh" p="md">
      <title>Sign in · Waybill</title>
      <Card w={420} p="xl">
        <Stack>
          <Brand />
          <Title order={1}>Sign in</Title>
          {trouble && <Alert color="yellow">{trouble}</Alert>}
          <Text c="dimmed">Book trips, join events and keep track of your money.</Text>
          {provider ? (
            <Button size="md" onClick={signIn}>
              Sign in
            </Button>
          ) : (
            <Text size="sm">
              Open a console link that <Code>waybill start</Code> printed. For anyone else, add{' '}
              <Code>#token=</Code> and the output of <Code>waybill token</Code> to this address.
            </Text>
          )}
        </Stack>
      </Card>
    </Center>
  );
}
