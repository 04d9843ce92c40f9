import { Badge, Card, Group, SimpleGrid, Text } from '@mantine/core';
import { IconWallet } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useCommand } from '../../api/use-command.ts';
import { useRead } from '../../api/use-read.ts';
import { currencyChoices } from '../../format/money.ts';
import { CommandDialog } from '../../forms/command-dialog.tsx';
import { SelectField } from '../../forms/fields.tsx';
import { usePerson } from '../../session/session.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Pager, useCursor } from '../../ui/pager.tsx';
import { TransfersPanel } from './transfers-panel.tsx';
import { formatBalance, type Wallet } from './wallet.ts';

export default function WalletsPage(): ReactNode {
  const wallets = useRead(
    '/accounts',
    { query: { limit: 12, cursor: useCursor() } },
    { live: true },
  );
  return (
    <Page title="Wallets" description="Pay for trips, and send money." actions={<OpenWallet />}>
      <Loaded read={wallets}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Card>
              <Empty icon={IconWallet} title="No wallets yet">
                Open one for each currency that you pay in.
              </Empty>
            </Card>
          ) : (
            <div>
              <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }}>
                {items.map((wallet) => (
                  <WalletCard key={wallet.id} wallet={wallet} />
                ))}
              </SimpleGrid>
              <Pager next={next} />
            </div>
          )
        }
      </Loaded>
      <TransfersPanel />
    </Page>
  );
}

function WalletCard({ wallet }: { wallet: Wallet }): ReactNode {
  const { sub } = usePerson();
  return (
    <Card component={Link} to={`/wallets/${wallet.id}`}>
      <Group justify="space-between">
        <Text size="sm" fw={600}>
          {wallet.currency} wallet
        </Text>
        {wallet.ownerId !== sub && <Badge color="gray">Someone else's</Badge>}
      </Group>
      <Text fz={28} fw={700} my={4}>
        {formatBalance(wallet)}
      </Text>
      <Text size="xs" c="dimmed" truncate>
        {wallet.id}
      </Text>
    </Card>
  );
}

function OpenWallet(): ReactNode {
  const open = useCommand('post', '/accounts', { done: 'Wallet opened' });
  return (
    <CommandDialog
      label="Open a wallet"
      submitLabel="Open"
      button={{ variant: 'filled' }}
      command={open}
      initial={{ currency: 'EUR' }}
      request={(body) => ({ body })}
    >
      <SelectField name="currency" label="Currency" data={currencyChoices} data-autofocus />
    </CommandDialog>
  );
}
