import { z } from 'zod';
import { aggregate, type Evolve } from '../../../kernel/index.ts';
import { text } from '../../shared/text.ts';

export const storedDetails = z.object({ name: z.string(), webhookUrl: z.string() });
export const status = z.enum(['active', 'disabled']);

const events = {
  SupplierRegistered: storedDetails,
  SupplierChanged: storedDetails,
  SupplierSecretRotated: z.object({ secretNumber: z.int() }),
  SupplierDisabled: z.object({}),
  SupplierEnabled: z.object({}),
};

export interface Supplier extends z.output<typeof storedDetails> {
  readonly status: z.output<typeof status>;
  /** It is told of nothing that happened before this, in epoch milliseconds. */
  readonly activeSince: number;
  readonly secretNumber: number;
  readonly rotatedAt: number;
}

export const firstSecret = 1;

const initial: Supplier = {
  name: '',
  webhookUrl: '',
  status: 'disabled',
  activeSince: 0,
  secretNumber: firstSecret,
  rotatedAt: 0,
};

const activated = (state: Supplier, at: string): Supplier => ({
  ...state,
  status: 'active',
  activeSince: Date.parse(at),
});

export const evolve: Evolve<typeof events, Supplier> = {
  SupplierRegistered: (state, data, { occurredAt }) => activated({ ...state, ...data }, occurredAt),
  SupplierChanged: (state, data) => ({ ...state, ...data }),
  SupplierSecretRotated: (state, data, { occurredAt }) => ({
    ...state,
    ...data,
    rotatedAt: Date.parse(occurredAt),
  }),
  SupplierDisabled: (state) => ({ ...state, status: 'disabled' }),
  SupplierEnabled: (state, _, { occurredAt }) => activated(state, occurredAt),
};

export const supplier = aggregate('supplier', { events, initial, evolve });

const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function isFitForWebhooks(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname, username, password } = new URL(address);
  const isPrivate = protocol === 'https:' || (protocol === 'http:' && loopback.test(hostname));
  return isPrivate && username === '' && password === '';
}

const details = z.strictObject({
  name: text(200),
  webhookUrl: text(2000)
    .refine(isFitForWebhooks, 'Use an https URL, or http on loopback, with no user or password')
    .meta({ format: 'uri', example: 'https://supplier.example.com/waybill' }),
});

/** No state holds it: `showSecrets` adds it to the answer. */
const newSecret = z.object({
  secret: z.string().optional().describe('Signs the webhooks. No other route shows it.'),
});

export const registerSupplier = supplier.command('register', {
  route: 'POST suppliers',
  summary: 'Register a supplier for webhooks, under the supplierId of its offers',
  access: 'staff',
  input: details,
  creates: 'always',
  owner: () => null,
  answer: newSecret,
  decide: (_, data) => [{ type: 'SupplierRegistered', data }],
});

export const changeSupplier = supplier.command('change', {
  route: 'PATCH suppliers/{id}',
  summary: "Change a supplier's name or URL",
  access: 'staff',
  input: details.partial(),
  decide: (state, { name = state.name, webhookUrl = state.webhookUrl }) =>
    name === state.name && webhookUrl === state.webhookUrl
      ? []
      : [{ type: 'SupplierChanged', data: { name, webhookUrl } }],
});

export const rotateSecret = supplier.command('rotateSecret', {
  route: 'POST suppliers/{id}/secret-rotation',
  summary: 'Give a supplier a new secret',
  access: 'staff',
  input: z.strictObject({}),
  answer: newSecret,
  decide: ({ secretNumber }) => [
    { type: 'SupplierSecretRotated', data: { secretNumber: secretNumber + 1 } },
  ],
});

export const disableSupplier = supplier.command('disable', {
  route: 'POST suppliers/{id}/disable',
  summary: "Stop a supplier's webhooks",
  access: 'staff',
  input: z.strictObject({}),
  decide: ({ status }, data) => (status === 'active' ? [{ type: 'SupplierDisabled', data }] : []),
});

export const enableSupplier = supplier.command('enable', {
  route: 'POST suppliers/{id}/enable',
  summary: "Start a supplier's webhooks again, for what happens from now on",
  access: 'staff',
  input: z.strictObject({}),
  decide: ({ status }, data) => (status === 'active' ? [] : [{ type: 'SupplierEnabled', data }]),
});
