import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { formatMoney } from '../../format/money.ts';
import { inWords } from '../../format/words.ts';
import { SelectField } from '../../forms/fields.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { Action, inRow } from '../parts/action.tsx';
import { Noted } from '../parts/cells.tsx';

export type Payment = ItemOf<'/payments'>;
type Refund = Payment['refunds'][number];
type Resolution = NonNullable<Refund['resolution']>;

const kinds: Record<Refund['kind'], string> = {
  cancellation: 'For the cancellation',
  reversal: 'For a booking that failed',
  duplicate: 'For a duplicate charge',
  staff: 'By staff',
};

const resolutions: { value: Resolution; label: string }[] = [
  { value: 'retried', label: 'Try the refund again' },
  { value: 'paidOtherwise', label: 'It was paid by other means' },
  { value: 'dismissed', label: 'Nothing is owed' },
];

export const needsAttention = ({ status, resolution }: Refund): boolean =>
  status === 'failed' && !resolution;

export function RefundLine({
  paymentId,
  refund,
}: {
  paymentId: string;
  refund: Refund;
}): ReactNode {
  const { id: refundId, amount, kind, status, resolution, reason, resolutionReason } = refund;
  return (
    <Group justify="space-between" gap="xs">
      <Text component="div" size="sm" fw={500} flex="1 1 8rem">
        <Noted
          note={[kinds[kind], reason, resolution && inWords(resolution), resolutionReason]
            .filter(Boolean)
            .join(' · ')}
        >
          {formatMoney(amount)}
        </Noted>
      </Text>
      <StatusBadge status={status} />
      {needsAttention(refund) && (
        <Action
          label="Resolve"
          title={`Resolve the refund of ${formatMoney(amount)}`}
          call={['post', '/payments/{id}/refunds/{refundId}/resolution']}
          initial={{ resolution: 'retried' as Resolution }}
          request={(values, reason) => ({
            path: { id: paymentId, refundId },
            body: { ...values, reason },
          })}
          done="Refund resolved"
          button={inRow}
        >
          <SelectField name="resolution" label="Resolution" data={resolutions} data-autofocus />
        </Action>
      )}
    </Group>
  );
}
