// Stands in for Azure's Node worker: it loads the app in the current folder and invokes it on request.
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import { Server } from 'node:net';
import { pathToFileURL } from 'node:url';
import type { Answer, Call, FunctionMetadata, Loaded } from './worker-protocol.ts';

type Handler = (...inputs: unknown[]) => unknown;

interface ProgrammingModel {
  getCapabilities(given: object): Promise<{ HttpUri: string }>;
  getInvocationModel(context: object): {
    getArguments(): Promise<{ context: unknown; inputs: unknown[] }>;
    invokeFunction(context: unknown, inputs: unknown[], handler: Handler): Promise<unknown>;
    getResponse(context: unknown, result: unknown): Promise<Pick<Answer, 'returnValue'>>;
  };
}

let model!: ProgrammingModel;
const functions = new Map<string, { metadata: FunctionMetadata; handler: Handler }>();
const startHooks: Handler[] = [];
const log = (): void => undefined;

const core = {
  log,
  setProgrammingModel: (given: ProgrammingModel) => void (model = given),
  registerFunction: (metadata: FunctionMetadata, handler: Handler) =>
    void functions.set(metadata.name, { metadata, handler }),
  registerHook(name: string, hook: Handler) {
    if (name === 'appStart') startHooks.push(hook);
    return { dispose: log };
  },
};

const modules: { require: (this: unknown, id: string) => unknown } = Module.prototype;
const { require: usualRequire } = modules;
modules.require = function (id) {
  return id === '@azure/functions-core' ? core : usualRequire.call(this, id);
};

// The library would open its server for HTTP streams on every interface.
const servers = Server.prototype as { listen: (this: unknown, ...given: unknown[]) => unknown };
const { listen } = servers;
servers.listen = function (...given) {
  return listen.call(
    this,
    0,
    '127.0.0.1',
    given.find((each) => typeof each === 'function'),
  );
};

async function invoke({ id, name, request }: Call): Promise<Answer['returnValue']> {
  const registered = functions.get(name);
  if (!registered) throw new Error(`No function is named ${name}`);
  const { metadata, handler } = registered;
  const invocation = model.getInvocationModel({
    invocationId: id,
    metadata,
    request,
    log,
  });
  const { context, inputs } = await invocation.getArguments();
  const result = await invocation.invokeFunction(context, inputs, handler);
  return (await invocation.getResponse(context, result)).returnValue;
}

const { main } = JSON.parse(readFileSync('package.json', 'utf8')) as { main: string };
const startedAt = performance.now();
await import(pathToFileURL(main).href);
for (const hook of startHooks) await hook({ hookData: {} });
const loadMs = performance.now() - startedAt;
const { HttpUri } = await model.getCapabilities({});
process.send?.({
  loadMs,
  httpUri: `http://127.0.0.1:${new URL(HttpUri).port}`,
  functions: [...functions.values()].map(({ metadata }) => metadata),
} satisfies Loaded);

process.on('disconnect', () => process.exit());
process.on('message', async (call: Call) => {
  const outcome = await invoke(call).then(
    (returnValue) => ({ returnValue }),
    (error: unknown) => ({ error: String(error) }),
  );
  process.send?.({ id: call.id, ...outcome } satisfies Answer);
});
