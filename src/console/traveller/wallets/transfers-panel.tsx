import { Text } from '@mantine/core';
import { IconArrowsExchange } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { useCursor } from '../../ui/pager.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';

const cursorName = 'transfers';
const failures = {
  insufficientFunds: 'The wallet did not hold enough',
  unsafeBalance: 'The other wallet is full',
};

const columns: Column<ItemOf<'/transfers'>>[] = [
  { title: 'When', isMinor: true, cell: ({ requestedAt }) => formatInstant(requestedAt) },
  {
    title: 'From',
    isMinor: true,
    cell: ({ from }) => <TextLink to={`/wallets/${from}`}>{from}</TextLink>,
  },
  { title: 'To', cell: ({ to }) => to },
  {
    title: 'Status',
    cell: ({ status, failureReason }) => (
      <>
        <StatusBadge status={status} />
        <Text size="xs" c="dimmed">
          {failureReason && failures[failureReason]}
        </Text>
      </>
    ),
  },
  { title: 'Amount', align: 'right', cell: formatMoney },
];

export function TransfersPanel(): ReactNode {
  const query = { limit: 20, cursor: useCursor(cursorName) };
  return (
    <Panel title="Transfers">
      <PagedTable
        label="Transfers"
        read={useRead('/transfers', { query }, { live: true })}
        cursorName={cursorName}
        rowKey={({ id }) => id}
        columns={columns}
        empty={
          <Empty icon={IconArrowsExchange} title="No transfers yet">
            Choose a wallet to send money from it.
          </Empty>
        }
      />
    </Panel>
  );
}
