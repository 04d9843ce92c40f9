import { Card } from '@mantine/core';
import { IconZoomQuestion } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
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
  // Request logs and the browser's history keep addresses, so an email is in neither one.
  const [email, setEmail] = useState('');
  const inAddress = useFilters({ q: '' }).q.trim();
  const q = inAddress || email;
  function withholdEmail({ q: term = '' }: Record<string, string>): Record<string, string> {
    const isEmail = term.includes('@');
    setEmail(isEmail ? term.trim() : '');
    return isEmail ? {} : { q: term };
  }
  const paging = usePaging();
  const search = q.includes('@')
    ? { query: paging, header: { 'Traveller-Email': encodeURIComponent(q) } }
    : { query: { q, ...paging } };
  const found = useRead('/ops/bookings', search, { enabled: q !== '' });
  const latest = useRead('/bookings', { query: paging }, { enabled: q === '', live: true });
  return (
    <Page title="Find a booking" description="Search, or pick one of the latest.">
      <Card>
        <FilterForm
          values={{ q }}
          submitLabel="Find"
          problem={found.error}
          withhold={withholdEmail}
        >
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
