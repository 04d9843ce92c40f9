import { Card, Group, Progress, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { LinkButton } from '../../ui/link-button.tsx';
import { linkTo } from '../itinerary/itinerary.ts';
import type { Booking } from './booking.ts';

const steps = ['Requested', 'Reserved', 'Paid', 'Confirmed'];

const stages: Record<Booking['status'], { stepsDone: number; sentence: string }> = {
  requested: { stepsDone: 1, sentence: 'Reserving everything on your itinerary…' },
  inventoryReserved: { stepsDone: 2, sentence: 'Everything is held for you.' },
  paymentProcessing: { stepsDone: 2, sentence: 'Taking your payment…' },
  confirmed: { stepsDone: 4, sentence: 'Your trip is confirmed.' },
  compensating: { stepsDone: 1, sentence: 'Releasing what was held…' },
  failed: { stepsDone: 1, sentence: 'Nothing is booked, and any money taken comes back.' },
  cancelled: { stepsDone: 0, sentence: 'This trip is cancelled.' },
};

const failures: Record<
  NonNullable<Booking['failureReason']>,
  Partial<(typeof stages)['failed']>
> = {
  soldOut: { sentence: 'Part of the trip sold out.' },
  paymentDeclined: { stepsDone: 2, sentence: 'The payment was declined.' },
  insufficientFunds: { stepsDone: 2, sentence: 'The wallet does not hold enough.' },
  timeout: { sentence: 'Booking took too long.' },
};

export function BookingProgress({ booking }: { booking: Booking }): ReactNode {
  const { status, failureReason, items } = booking;
  const failure = failureReason && failures[failureReason];
  const stepsDone = failure?.stepsDone ?? stages[status].stepsDone;
  // The booking does not say at which step time ran out.
  const hasSteps = status !== 'cancelled' && failureReason !== 'timeout';
  const colourOf = (step: number): string =>
    step < stepsDone ? 'teal' : failure ? 'red' : 'indigo';
  return (
    <Card>
      <Stack>
        <Group justify="space-between">
          <Text role="status" fw={600} flex="1 1 14rem">
            {failure?.sentence} {stages[status].sentence}
          </Text>
          {(status === 'failed' || status === 'cancelled') && (
            <LinkButton to={linkTo(items)} variant="default">
              Book again
            </LinkButton>
          )}
        </Group>
        {hasSteps && (
          // The sentence says the same.
          <SimpleGrid cols={steps.length} spacing={6} aria-hidden>
            {steps.map((label, step) => (
              <Stack key={label} gap={6}>
                <Progress
                  value={step <= stepsDone ? 100 : 0}
                  color={colourOf(step)}
                  animated={step === stepsDone && !failure}
                />
                <Text size="xs" fw={500} c={step < stepsDone ? undefined : 'dimmed'}>
                  {label}
                </Text>
              </Stack>
            ))}
          </SimpleGrid>
        )}
      </Stack>
    </Card>
  );
}
