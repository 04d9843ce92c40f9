import { Button, Group, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { currencyChoices, minorUnits } from '../../format/money.ts';
import { MoneyField, SelectField, TextField, useEnclosingForm } from '../../forms/fields.tsx';
import type { Offer } from '../../traveller/offers.tsx';
import { Action, primary } from '../parts/action.tsx';
import { choicesOf, ownTimeZone, timeZoneChoices } from '../parts/choices.ts';

const kinds: Offer['kind'][] = ['hotel', 'flight', 'rail', 'car', 'tour'];
const noFee = { withinHours: '', percent: '' };

const initial = {
  title: '',
  kind: 'hotel' as Offer['kind'],
  location: '',
  supplierId: '',
  timeZone: ownTimeZone,
  startTime: '15:00',
  price: { currency: 'EUR', amount: '' },
  cancellationFees: [] as (typeof noFee)[],
};

export function NewOffer(): ReactNode {
  const navigate = useNavigate();
  return (
    <Action
      label="List an offer"
      call={['post', '/offers']}
      initial={initial}
      request={({ price: { amount, currency }, cancellationFees, ...offer }) => ({
        body: {
          ...offer,
          price: { amount: minorUnits(amount, currency), currency },
          cancellationFees: cancellationFees.map((fee) => ({
            withinHours: Number(fee.withinHours),
            percent: Number(fee.percent),
          })),
        },
      })}
      done="Offer listed"
      onDone={({ id }) => void navigate(`/staff/offers/${id}`)}
      button={primary}
      isRoutine
    >
      {({ price, cancellationFees }) => (
        <>
          <TextField name="title" label="Title" data-autofocus />
          <SimpleGrid cols={2}>
            <SelectField name="kind" label="Kind" data={choicesOf(kinds)} />
            <TextField name="supplierId" label="Supplier id" />
            <TextField name="location" label="Location" />
            <SelectField name="timeZone" label="Time zone" data={timeZoneChoices(ownTimeZone)} />
            <SelectField name="price.currency" label="Currency" data={currencyChoices} />
            <MoneyField name="price.amount" label="Price a day" currency={price.currency} />
          </SimpleGrid>
          <TextField name="startTime" label="Starts each day at" type="time" />
          <Fees count={cancellationFees.length} />
        </>
      )}
    </Action>
  );
}

function Fees({ count }: { count: number }): ReactNode {
  const form = useEnclosingForm();
  return (
    <>
      {Array.from({ length: count }, (_, index) => (
        <Group key={index} wrap="nowrap" align="flex-end" gap="xs">
          <TextField
            name={`cancellationFees.${index}.percent`}
            label="Fee in per cent"
            type="number"
            min={0}
            max={100}
          />
          <TextField
            name={`cancellationFees.${index}.withinHours`}
            label="Within hours"
            type="number"
            min={0}
          />
          <Button
            variant="default"
            flex="none"
            onClick={() => form.removeListItem('cancellationFees', index)}
          >
            Remove
          </Button>
        </Group>
      ))}
      <Button variant="light" onClick={() => form.insertListItem('cancellationFees', noFee)}>
        Add a cancellation fee
      </Button>
    </>
  );
}
