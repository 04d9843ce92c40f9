import { Card, Stack } from '@mantine/core';
import { IconMapSearch, IconRoute, IconWorld } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { addDays, today } from '../../format/dates.ts';
import { TextField } from '../../forms/fields.tsx';
import { FilterForm, useFilters } from '../../forms/filter-form.tsx';
import { Empty } from '../../ui/empty.tsx';
import { LinkButton } from '../../ui/link-button.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Pager, useCursor } from '../../ui/pager.tsx';
import { useItinerary } from '../itinerary/itinerary.ts';
import { FoundOffer } from './found-offer.tsx';

export default function SearchPage(): ReactNode {
  const usualDays = { from: addDays(today(), 14), to: addDays(today(), 17) };
  const filters = useFilters({ location: '', ...usualDays, quantity: '1' });
  const { location, from, to } = filters;
  const stay = { from, to, quantity: Number(filters.quantity) };
  const query = { location, ...stay, cursor: useCursor() };
  const offers = useRead('/offers', { query }, { live: true, enabled: location !== '' });
  const { items: chosen } = useItinerary();
  const review = chosen.length > 0 && (
    <LinkButton to="/itinerary" leftSection={<IconRoute size={16} aria-hidden />}>
      Review and pay ({chosen.length})
    </LinkButton>
  );

  return (
    <Page title="Where to?" description="Rooms, flights, trains, cars and tours." actions={review}>
      <Card>
        <FilterForm values={filters} submitLabel="Search" problem={offers.error}>
          <TextField name="location" label="Place" placeholder="Such as Lisbon" flex="2 1 14rem" />
          <TextField name="from" label="From" type="date" min={today()} flex="1 1 8rem" />
          <TextField name="to" label="Until" type="date" flex="1 1 8rem" />
          <TextField name="quantity" label="How many" type="number" min={1} flex="1 1 5rem" />
        </FilterForm>
      </Card>
      {location === '' ? (
        <Empty icon={IconWorld} title="Start with a place">
          Gather what you need into one itinerary. It is booked whole, or not at all.
        </Empty>
      ) : (
        <Loaded read={offers}>
          {({ items, next }) => (
            <Stack gap="sm">
              {items.map((offer) => (
                <FoundOffer key={offer.id} offer={offer} stay={stay} />
              ))}
              {items.length === 0 && (
                <Empty icon={IconMapSearch} title="Nothing has room on all those days">
                  Try other dates, or check that the name of the place is written in full.
                </Empty>
              )}
              <Pager next={next} />
            </Stack>
          )}
        </Loaded>
      )}
    </Page>
  );
}
