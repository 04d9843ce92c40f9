import { z } from 'zod';
import { pageOf, paging, projection, query } from '../../../kernel/index.ts';
import { evolve, status, storedDetails, supplier, type Supplier } from './supplier.ts';

const shown = z.object({ id: z.string(), version: z.int(), ...storedDetails.shape, status });

function show(id: string, version: number, state: Supplier): z.output<typeof shown> {
  return { id, version, name: state.name, webhookUrl: state.webhookUrl, status: state.status };
}

/** Suppliers change seldom, so one partition takes them all. */
const partitions = ['all'];

export const suppliers = projection('suppliers', {
  source: supplier,
  partitions: () => partitions,
  initial: supplier.initial,
  evolve,
  rows: (state, { id, version }) => ({ [id]: show(id, version, state) }),
});

export const getSupplier = supplier.query('getSupplier', {
  route: 'GET suppliers/{id}',
  summary: 'Read a supplier',
  access: 'staff',
  output: shown,
  show: ({ id, version, state }) => show(id, version, state),
});

export const listSuppliers = query('listSuppliers', {
  route: 'GET suppliers',
  summary: 'List the suppliers, by id',
  access: 'staff',
  input: paging,
  output: pageOf(shown),
  show: (page, { list }) => list(suppliers, { ...page, partitions }),
});
