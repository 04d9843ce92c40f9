import { join } from 'node:path';
import { httpGateway, type GatewayAddress } from '../adapters/gateway/http-gateway.ts';
import { couriersFor } from '../adapters/notifications/couriers.ts';
import { consoleSignIn } from '../adapters/settings.ts';
import { openDatabase, type SqliteDatabase } from '../adapters/sqlite/index.ts';
import { couriers } from '../domain/notifications/couriers.ts';
import { registerFunctions, topology } from '../functions/index.ts';
import { remoteIssuer } from '../http/tokens.ts';
import type { Logger } from '../kernel/ports/logger.ts';
import { dataFiles } from './data-folder.ts';
import { startHost } from './host/index.ts';
import { localIssuer } from './local-issuer.ts';
import { startSandboxGateway } from './sandbox-gateway.ts';
import { secretsIn } from './secrets.ts';
import type { LocalSettings } from './settings.ts';

export interface Waybill {
  readonly url: string;
  readonly database: SqliteDatabase;
  /** Settles if a file turns out to be damaged. That file takes no write afterwards. */
  readonly damaged: Promise<Error>;
  /** Drains, then closes the data folder. */
  stop(): Promise<void>;
}

/** The whole app in this process: the same functions as on Azure, on SQLite. */
export async function startWaybill(settings: LocalSettings, log: Logger): Promise<Waybill> {
  const {
    DATA_DIR,
    AUTH_ISSUER,
    AUTH_AUDIENCE,
    AUTH_JWKS_URL,
    GATEWAY_TIMEOUT_MS: timeoutMs,
  } = settings;
  const secrets = secretsIn(DATA_DIR);
  const opened: (() => unknown)[] = [];
  const damages: Promise<Error>[] = [];
  async function stop(): Promise<void> {
    for (let close = opened.pop(); close; close = opened.pop()) await close();
  }
  function open(file: string): SqliteDatabase {
    const database = openDatabase(join(DATA_DIR, file), topology);
    damages.push(database.damaged);
    opened.push(() => {
      database.close();
    });
    return database;
  }
  async function gatewayAddress(): Promise<GatewayAddress> {
    const { GATEWAY_URL: url, GATEWAY_API_KEY: apiKey } = settings;
    if (url && apiKey) return { url, apiKey };
    const sandbox = await startSandboxGateway({
      store: open(dataFiles.sandbox).store,
      deadlineMs: timeoutMs,
    });
    opened.push(() => sandbox.stop());
    return sandbox;
  }

  try {
    if (settings.OTEL_EXPORTER_OTLP_ENDPOINT) {
      const { exportToOtlp } = await import('../adapters/telemetry/otlp.ts');
      const telemetry = exportToOtlp(settings.OTEL_EXPORTER_OTLP_ENDPOINT);
      opened.push(() => telemetry.stop());
    }
    const database = open(dataFiles.database);
    const address = await gatewayAddress();
    const channels = await couriersFor(settings);
    opened.push(() => {
      channels.close();
    });
    // The folder is locked by now, so no other process is sending its notifications.
    const local = {
      ...channels,
      email: channels.email ?? 'mailbox',
      aloneSince: Date.now(),
    } as const;
    const platform = {
      store: database.store,
      bus: database.bus,
      log,
      gateway: httpGateway({ ...address, timeoutMs }),
      provisions: [couriers.providedBy(local)],
      issuer:
        AUTH_ISSUER && AUTH_AUDIENCE && AUTH_JWKS_URL
          ? {
              ...remoteIssuer(AUTH_ISSUER, AUTH_AUDIENCE, AUTH_JWKS_URL),
              console: consoleSignIn(settings),
            }
          : localIssuer(secrets),
      hashKey: settings.HASH_KEY ?? secrets.hashKey,
      sagaTimeoutMs: settings.SAGA_TIMEOUT_MS,
      retryDelaysMs: settings.RETRY_DELAYS_MS,
    };
    const host = await startHost({
      register: () => {
        registerFunctions(platform);
      },
      database,
      topology,
      log,
      port: settings.PORT,
      hostname: settings.HOST,
    });
    opened.push(() => host.stop());
    return { url: host.url, database, damaged: Promise.race(damages), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
