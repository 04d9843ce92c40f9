import type { ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action } from '../parts/action.tsx';

export function RetryOrCompensate({ id, button }: { id: string; button?: ButtonProps }): ReactNode {
  return (
    <>
      <Action
        label="Retry"
        title="Retry this booking?"
        effect="It goes on from where it stopped. Nothing is held or charged twice."
        call={['post', '/ops/bookings/{id}/retry']}
        request={(_, reason) => ({ path: { id }, body: { reason } })}
        done="Booking retried"
        button={button}
      />
      <Action
        label="Compensate"
        title="Compensate this booking?"
        effect="It fails for good. Its stock is freed, and any money taken goes back."
        call={['post', '/ops/bookings/{id}/compensation']}
        request={(_, reason) => ({ path: { id }, body: { reason } })}
        done="Compensation started"
        button={button}
        isDangerous
      />
    </>
  );
}
