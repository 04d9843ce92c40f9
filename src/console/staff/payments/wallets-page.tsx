import { Card } from '@mantine/core';
import { IconWallet } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { currencyChoices, minorUnits } from '../../format/money.ts';
import { MoneyField, SelectField, TextField } from '../../forms/fields.tsx';
import { FilterForm, useFilters } from '../../forms/filter-form.tsx';
import { formatBalance, type Wallet } from '../../traveller/wallets/wallet.ts';
import { DataTable, type Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Action, inRow, primary } from '../parts/action.tsx';
import { Buttons, Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';

const movements = [
  { label: 'Deposit', route: '/accounts/{id}/deposits', done: 'Money deposited' },
  { label: 'Withdraw', route: '/accounts/{id}/withdrawals', done: 'Money withdrawn' },
] as const;

function Movements({ wallet }: { wallet: Wallet }): ReactNode {
  const { id, currency } = wallet;
  return movements.map(({ route, ...words }) => (
    <Action
      key={route}
      {...words}
      effect={`The wallet ${id} holds ${formatBalance(wallet)}.`}
      call={['post', route]}
      initial={{ amount: '' }}
      request={({ amount }) => ({ path: { id }, body: { amount: minorUnits(amount, currency) } })}
      button={inRow}
    >
      <MoneyField name="amount" label="Amount" currency={currency} data-autofocus />
    </Action>
  ));
}

const columns: Column<Wallet>[] = [
  {
    title: 'Wallet',
    cell: ({ id, ownerId }) => (
      <Noted note={ownerId}>
        <TextLink to={`/wallets/${id}`}>{id}</TextLink>
      </Noted>
    ),
  },
  { title: 'Balance', align: 'right', cell: formatBalance },
  {
    title: 'Actions',
    align: 'right',
    cell: (wallet) => (
      <Buttons>
        <Movements wallet={wallet} />
      </Buttons>
    ),
  },
];
const table = {
  label: 'Wallets',
  rowKey: byId,
  columns,
  empty: <Empty icon={IconWallet} title="No wallets yet" />,
};

export default function WalletsPage(): ReactNode {
  const filters = useFilters({ id: '' });
  const id = filters.id.trim();
  const all = useRead('/accounts', { query: usePaging() }, { enabled: id === '', live: true });
  const one = useRead('/accounts/{id}', { path: { id } }, { enabled: id !== '' });
  return (
    <Page
      title="Deposits"
      description="Put money into a customer's wallet, or take it out."
      actions={<OpenWallet />}
    >
      <Card>
        <FilterForm values={filters} submitLabel="Find">
          <TextField name="id" type="search" label="Wallet id" optional />
        </FilterForm>
      </Card>
      <Card>
        {id ? (
          <Loaded read={one}>{(wallet) => <DataTable {...table} rows={[wallet]} />}</Loaded>
        ) : (
          <PagedTable {...table} read={all} />
        )}
      </Card>
    </Page>
  );
}

function OpenWallet(): ReactNode {
  return (
    <Action
      label="Open a wallet"
      call={['post', '/accounts']}
      initial={{ ownerId: '', currency: 'EUR', overdraftLimit: '0' }}
      request={(values) => ({
        body: { ...values, overdraftLimit: minorUnits(values.overdraftLimit, values.currency) },
      })}
      done="Wallet opened"
      button={primary}
      isRoutine
    >
      {({ currency }) => (
        <>
          <TextField name="ownerId" label="Customer's user id" data-autofocus />
          <SelectField name="currency" label="Currency" data={currencyChoices} />
          <MoneyField name="overdraftLimit" label="Overdraft" currency={currency} />
        </>
      )}
    </Action>
  );
}
