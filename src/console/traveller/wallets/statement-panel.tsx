import { Text } from '@mantine/core';
import { IconReceipt } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import { DownloadButton } from '../../ui/download-button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { useCursor } from '../../ui/pager.tsx';
import { Panel } from '../../ui/panel.tsx';
import type { Wallet } from './wallet.ts';

const route = '/accounts/{id}/statement';
type Line = ItemOf<typeof route>;

const kinds: Record<Line['kind'], { label: string; adds: boolean }> = {
  deposit: { label: 'Deposit', adds: true },
  withdrawal: { label: 'Withdrawal', adds: false },
  payment: { label: 'Payment for a trip', adds: false },
  refund: { label: 'Refund', adds: true },
  transferOut: { label: 'Money sent', adds: false },
  transferIn: { label: 'Money received', adds: true },
  transferReturn: { label: 'Transfer returned', adds: true },
};

function Movement({ kind, at }: Line): ReactNode {
  return (
    <>
      {kinds[kind].label}
      <Text size="xs" c="dimmed">
        {formatInstant(at)}
      </Text>
    </>
  );
}

function Amount({ kind, amount, currency }: Line & { currency: string }): ReactNode {
  const { adds } = kinds[kind];
  return (
    <Text inherit fw={600} c={adds ? 'teal' : undefined}>
      {(adds ? '+' : '−') + formatMoney({ amount, currency })}
    </Text>
  );
}

export function StatementPanel({ wallet: { id, currency } }: { wallet: Wallet }): ReactNode {
  const path = { id };
  const statement = useRead(route, { path, query: { cursor: useCursor() } }, { live: true });
  const download = (
    <DownloadButton route={route} input={{ path }} fileName={`statement-${id}.csv`}>
      Download CSV
    </DownloadButton>
  );
  return (
    <Panel title="Statement" actions={download}>
      <PagedTable
        label="Statement"
        read={statement}
        rowKey={({ version }) => version}
        columns={[
          { title: 'Movement', cell: (line) => <Movement {...line} /> },
          {
            title: 'Amount',
            align: 'right',
            cell: (line) => <Amount {...line} currency={currency} />,
          },
          {
            title: 'Balance',
            align: 'right',
            cell: ({ balance: amount }) => formatMoney({ amount, currency }),
          },
        ]}
        empty={<Empty icon={IconReceipt} title="No money has moved yet" />}
      />
    </Panel>
  );
}
