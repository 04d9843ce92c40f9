import { Card } from '@mantine/core';
import { IconZoomQuestion } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { TextField } from '../../forms/fields.tsx';
import { FilterForm, useFilters } from '../../forms/filter-form.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Page } from '../../ui/page.tsx';
import { usePaging } from '../parts/lists.ts';
import { BookingsTable } from './bookings-table.tsx';

const noMatch = (
  <Empty icon={IconZoomQuestion} title="No booking matches">
    Give the whole id, address or reference. An erased traveller cannot be found by email.
  </Empty>
);

export default function FindPage(): ReactNode {
  const filters = useFilters({ q: '' });
  const q = filters.q.trim();
  const paging = usePaging();
  const found = useRead('/ops/bookings', { query: { q, ...paging } }, { enabled: q !== '' });
  const latest = useRead('/bookings', { query: paging }, { enabled: q === '', live: true });
  return (
    <Page title="Find a booking" description="Search, or pick one of the latest.">
      <Card>
        <FilterForm values={filters} submitLabel="Find" problem={found.error}>
          <TextField
            name="q"
            type="search"
            label="Booking id, email or gateway reference"
            optional
          />
        </FilterForm>
      </Card>
      <Card>
        {q ? <BookingsTable read={found} empty={noMatch} /> : <BookingsTable read={latest} />}
      </Card>
    </Page>
  );
}
