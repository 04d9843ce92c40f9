import { z } from 'zod';
import type { Environment } from './azure-settings.ts';

const longestTimerMs = 2 ** 31 - 1;

export function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const message = `must be a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, message)
    .transform(Number)
    .pipe(z.number().min(least, message).max(most, message));
}

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** For an address that is trusted or sent a secret: plain HTTP stays on this machine. */
export const secureUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL that starts with https://', abort: true })
  .refine((url) => {
    const { protocol, hostname } = new URL(url);
    return protocol === 'https:' || isLoopback(hostname);
  }, 'must use https, unless it is on this machine');

function listOf<Item>(item: z.ZodType<Item, string>): z.ZodType<Item[], string> {
  return z
    .string()
    .transform((list) => list.split(',').map((each) => each.trim()))
    .pipe(z.array(item));
}

function vapidKey(length: number): z.ZodString {
  return z
    .string()
    .regex(new RegExp(`^[\\w-]{${length}}$`), `must be ${length} characters of base64url`);
}

/** What both hosts read. Each adds its own, and says which of these it cannot do without. */
export const commonSettings = z.object({
  AUTH_ISSUER: z.string().optional(),
  AUTH_AUDIENCE: z.string().optional(),
  AUTH_JWKS_URL: secureUrl.optional(),
  CONSOLE_CLIENT_ID: z.string().optional(),
  CONSOLE_SCOPE: z.string().optional(),
  GATEWAY_URL: secureUrl.optional(),
  GATEWAY_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, 'must be printable ASCII with no spaces')
    .optional(),
  GATEWAY_TIMEOUT_MS: wholeNumber(1, longestTimerMs).default(60_000),
  HASH_KEY: z.string().min(32, 'must have at least 32 characters').optional(),
  SMTP_URL: z.url({ protocol: /^smtps?$/, error: 'must be like smtp://127.0.0.1:2525' }).optional(),
  MAIL_FROM: z
    .string()
    .regex(/^[^\r\n]+@[^\r\n]+$/, 'must be an email address')
    .default('Waybill <waybill@localhost>'),
  SMS_CONNECTION_STRING: z
    .string()
    .refine(
      (text) => secureUrl.safeParse(/^endpoint=([^;]+);accesskey=[^;]+$/i.exec(text)?.[1]).success,
      'must be like endpoint=https://…;accesskey=…',
    )
    .optional(),
  SMS_FROM: z
    .string()
    .regex(/^(\+\d{7,15}|[A-Za-z\d ]{1,11})$/, 'must be a number like +18005550100, or a sender id')
    .optional(),
  VAPID_SUBJECT: z
    .url({ protocol: /^(https|mailto)$/, error: 'must be like mailto:team@example.com' })
    .optional(),
  VAPID_PUBLIC_KEY: vapidKey(87).optional(),
  VAPID_PRIVATE_KEY: vapidKey(43).optional(),
  PUSH_ORIGINS: listOf(secureUrl.transform((url) => new URL(url).origin)).default([]),
  SAGA_TIMEOUT_MS: wholeNumber(1, longestTimerMs).default(30_000),
  RETRY_DELAYS_MS: listOf(wholeNumber(0, longestTimerMs)).default([2000, 4000, 8000]),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(
      z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'], {
        error: 'must be trace, debug, info, warn, error, fatal or silent',
      }),
    )
    .default('info'),
});
export type CommonSettings = z.output<typeof commonSettings>;

export function consoleSignIn(
  settings: CommonSettings,
): { clientId: string; scope: string } | undefined {
  const { CONSOLE_CLIENT_ID: clientId, CONSOLE_SCOPE: scope } = settings;
  return clientId && scope ? { clientId, scope } : undefined;
}

/** Under the Functions host there is no local issuer and no sandbox, so the app needs real ones. */
export const hostedSettings = commonSettings
  .required({
    AUTH_ISSUER: true,
    AUTH_AUDIENCE: true,
    AUTH_JWKS_URL: true,
    GATEWAY_URL: true,
    GATEWAY_API_KEY: true,
    HASH_KEY: true,
  })
  .extend({
    APPLICATIONINSIGHTS_CONNECTION_STRING: z
      .string()
      .regex(/InstrumentationKey=/i, 'must be a connection string')
      .optional(),
    APPLICATIONINSIGHTS_AUTHENTICATION_STRING: z
      .string()
      .regex(/Authorization=AAD/i, 'must be like Authorization=AAD;ClientId=<id>')
      .optional(),
  });

const together = [
  ['AUTH_ISSUER', 'AUTH_AUDIENCE', 'AUTH_JWKS_URL'],
  ['CONSOLE_CLIENT_ID', 'CONSOLE_SCOPE'],
  ['GATEWAY_URL', 'GATEWAY_API_KEY'],
  ['SMS_CONNECTION_STRING', 'SMS_FROM'],
  ['VAPID_SUBJECT', 'VAPID_PUBLIC_KEY', 'VAPID_PRIVATE_KEY'],
];

const secrets = [
  'GATEWAY_API_KEY',
  'HASH_KEY',
  'SMTP_URL',
  'SMS_CONNECTION_STRING',
  'VAPID_PRIVATE_KEY',
];

/** An error names each bad setting, and never its value, which may be a secret. */
export function readSettings<Settings>(schema: z.ZodType<Settings>, env: Environment): Settings {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  const parsed = schema.safeParse(given);
  const faults = new Map<string, string>();
  for (const { path, message } of parsed.error?.issues ?? []) {
    const name = String(path[0]);
    faults.set(name, name in given ? message : 'must be set');
  }
  for (const name of secrets) {
    // Azure hands over the reference itself when it cannot read the secret.
    if (given[name]?.startsWith('@Microsoft.KeyVault(')) {
      faults.set(name, 'was not read from Key Vault');
    }
  }
  for (const names of together) {
    const present = names.find((name) => name in given);
    for (const name of names) {
      if (present && !(name in given)) faults.set(name, `must be set with ${present}`);
    }
  }
  if (parsed.success && faults.size === 0) return parsed.data;
  throw new Error([...faults].map(([name, fault]) => `${name} ${fault}.`).join('\n'));
}
