import { Button, Flex } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDidUpdate } from '@mantine/hooks';
import type { ContextType, ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { Problem } from '../api/problem.ts';
import { sortErrors } from './field-errors.ts';
import { FormContext } from './fields.tsx';

type Filters = Record<string, string>;

/** Values from the address, so that a link shows what its sender saw. */
export function useFilters<Values extends Filters>(defaults: Values): Values {
  const [search] = useSearchParams();
  const entries = Object.entries(defaults).map(([name, usual]) => [
    name,
    search.get(name) ?? usual,
  ]);
  return Object.fromEntries(entries) as Values;
}

interface Props {
  /** From `useFilters`. */
  readonly values: Filters;
  readonly submitLabel: string;
  /** Of the read that the values feed. Its complaints show by their fields. */
  readonly problem?: Problem | null;
  /** Takes out the values that must stay out of the address, and gives the rest. */
  readonly withhold?: (chosen: Filters) => Filters;
  readonly children: ReactNode;
}

/** A row of fields that writes its values to the address, and so goes back to the first page. */
export function FilterForm({ values, submitLabel, problem, withhold, children }: Props): ReactNode {
  const [, setSearch] = useSearchParams();
  const form = useForm({ initialValues: values });
  useDidUpdate(() => form.setValues(values), [JSON.stringify(values)]);
  useDidUpdate(() => form.setErrors(problem ? sortErrors(problem, values).byField : {}), [problem]);
  return (
    <form
      role="search"
      onSubmit={form.onSubmit((chosen) => setSearch(withhold?.(chosen) ?? chosen))}
    >
      <Flex gap="sm" wrap="wrap" align="flex-start" className="filters">
        <FormContext value={form as ContextType<typeof FormContext>}>{children}</FormContext>
        <Button type="submit">{submitLabel}</Button>
      </Flex>
    </form>
  );
}
