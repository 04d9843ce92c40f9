import { Card } from '@mantine/core';
import { IconTag } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { formatMoney } from '../../format/money.ts';
import { inWords } from '../../format/words.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { NewOffer } from './new-offer.tsx';

const columns: Column<ItemOf<'/ops/offers'>>[] = [
  {
    title: 'Offer',
    cell: ({ id, title, location }) => (
      <Noted note={location}>
        <TextLink to={`/staff/offers/${id}`}>{title}</TextLink>
      </Noted>
    ),
  },
  { title: 'Kind', cell: ({ kind }) => inWords(kind) },
  { title: 'Supplier', isMinor: true, cell: ({ supplierId }) => supplierId },
  { title: 'Usual price', align: 'right', cell: ({ price }) => formatMoney(price) },
];

export default function OffersPage(): ReactNode {
  return (
    <Page
      title="Offers"
      description="Everything that can be booked, newest first."
      actions={<NewOffer />}
    >
      <Card>
        <PagedTable
          label="Offers"
          read={useRead('/ops/offers', { query: usePaging() }, { live: true })}
          rowKey={byId}
          columns={columns}
          empty={
            <Empty icon={IconTag} title="No offers yet">
              List one, then give it availability.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}
