import { pino } from 'pino';
import { calendarFile } from '../../src/adapters/notifications/calendar.ts';
import { couriers } from '../../src/domain/notifications/couriers.ts';
import { topology, type Platform } from '../../src/functions/index.ts';
import { startHost, type HostOptions } from '../../src/local/host/index.ts';
import { localIssuer } from '../../src/local/local-issuer.ts';
import { newSecrets } from '../../src/local/secrets.ts';
import { callersAt, type Callers } from '../support/waybill.ts';

const approve = async () => ({ status: 'approved', transactionId: 'transaction' }) as const;
const accept = async () => ({ status: 'sent' }) as const;

interface App {
  readonly database: HostOptions['database'];
  /** Gives the app its store and its bus. */
  register(services: Omit<Platform, 'store' | 'bus'>): void;
}

/**
 * Runs the app in this process, so that its requests can be counted. Every charge is approved and
 * every mail accepted.
 */
export async function withApp<T>(app: App, use: (callers: Callers) => Promise<T>): Promise<T> {
  const secrets = newSecrets();
  const issuer = localIssuer(secrets);
  const log = pino({ level: 'error' });
  const email = { isBusy: () => false, send: accept };
  const register = () =>
    app.register({
      log,
      gateway: {
        deadlineMs: 60_000,
        charge: approve,
        refund: approve,
        findCharge: approve,
        findRefund: approve,
      },
      provisions: [couriers.providedBy({ email, isPushService: () => false, calendarFile })],
      issuer,
      hashKey: secrets.hashKey,
      sagaTimeoutMs: 30_000,
      retryDelaysMs: [],
    });
  const { database } = app;
  const host = await startHost({
    register,
    database,
    topology,
    log,
    port: 0,
    hostname: '127.0.0.1',
  });
  try {
    return await use(await callersAt(host.url, issuer));
  } finally {
    await host.stop();
  }
}
