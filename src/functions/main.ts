// The entry point under the Azure Functions host.
import { app } from '@azure/functions';
import { connectAzure } from '../adapters/azure.ts';
import { httpGateway } from '../adapters/gateway/http-gateway.ts';
import { jsonLogger } from '../adapters/json-logger.ts';
import { couriersFor } from '../adapters/notifications/couriers.ts';
import { consoleSignIn, hostedSettings, readSettings } from '../adapters/settings.ts';
import { couriers } from '../domain/notifications/couriers.ts';
import { remoteIssuer } from '../http/tokens.ts';
import { registerFunctions, topology } from './index.ts';

const settings = readSettings(hostedSettings, process.env);
const { store, bus } = await connectAzure(process.env, topology);

if (settings.APPLICATIONINSIGHTS_CONNECTION_STRING) {
  const { exportToApplicationInsights } =
    await import('../adapters/telemetry/application-insights.ts');
  const telemetry = exportToApplicationInsights(
    settings.APPLICATIONINSIGHTS_CONNECTION_STRING,
    settings.APPLICATIONINSIGHTS_AUTHENTICATION_STRING,
  );
  app.hook.appTerminate(() => telemetry.stop());
}

registerFunctions({
  store,
  bus,
  log: jsonLogger(settings.LOG_LEVEL),
  gateway: httpGateway({
    url: settings.GATEWAY_URL,
    apiKey: settings.GATEWAY_API_KEY,
    timeoutMs: settings.GATEWAY_TIMEOUT_MS,
  }),
  provisions: [couriers.providedBy(await couriersFor(settings))],
  issuer: {
    ...remoteIssuer(settings.AUTH_ISSUER, settings.AUTH_AUDIENCE, settings.AUTH_JWKS_URL),
    console: consoleSignIn(settings),
  },
  hashKey: settings.HASH_KEY,
  sagaTimeoutMs: settings.SAGA_TIMEOUT_MS,
  retryDelaysMs: settings.RETRY_DELAYS_MS,
});
