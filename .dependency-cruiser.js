/** Imports point one way: local → functions → http, adapters → domain → kernel. The console stands alone. */
const mayImport = {
  console: [],
  kernel: [],
  domain: ['kernel'],
  http: ['domain', 'kernel'],
  adapters: ['domain', 'kernel'],
  functions: ['http', 'adapters', 'domain', 'kernel'],
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(mayImport).map(([layer, lower]) =>
      forbid(
        `${layer}-imports-downwards`,
        { path: `^src/${layer}/` },
        { path: '^src/', pathNot: `^src/(${[layer, ...lower].join('|')})/` },
      ),
    ),
    forbid(
      'contexts-meet-only-through-published',
      { path: '^src/domain/([^/]+)/' },
      { path: '^src/domain/', pathNot: ['^src/domain/($1|shared)/', '/published\\.ts$'] },
    ),
    forbid(
      'slices-use-only-the-kernels-front',
      { path: '^src/domain/' },
      { path: '^src/kernel/', pathNot: '^src/kernel/index\\.ts$' },
    ),
    forbid(
      'domain-has-no-sdk-and-no-io',
      { path: '^src/domain/' },
      {
        pathNot:
          '^(src|node_modules/(zod|temporal-polyfill|currency-codes|lru-cache|csv-parse|liquidjs))/',
      },
    ),
    forbid(
      'kernel-has-no-sdk',
      { path: '^src/kernel/' },
      { path: '^node_modules/(@azure|durable-functions|better-sqlite3)/' },
    ),
    forbid(
      'azure-package-has-no-sqlite',
      { path: '^src/functions/main\\.ts$' },
      { path: '^src/adapters/sqlite/', reachable: true },
    ),
    forbid(
      'local-host-never-loads-a-cloud-identity',
      { path: '^src/local/', pathNot: '^src/local/(cli|verify/(command|on-azure))\\.ts$' },
      { path: '^node_modules/@azure/(identity|monitor)', reachable: true },
    ),
    forbid(
      'command-line-reaches-azure-only-through-the-audit',
      { path: '^src/local/(cli|verify/command)\\.ts$' },
      { path: '^(src/(adapters/(azure\\.ts|telemetry/)|functions/)|node_modules/@azure/)' },
    ),
    forbid(
      'only-the-azure-app-and-its-audit-connect-to-azure',
      { pathNot: '^src/(functions/main|local/verify/on-azure)\\.ts$' },
      { path: '^src/adapters/azure\\.ts$' },
    ),
    forbid(
      'azure-audit-loads-only-when-asked-for',
      {},
      { path: '^src/local/verify/on-azure\\.ts$', dynamic: false },
    ),
    forbid('server-imports-no-console', { path: '^src/(?!console/)' }, { path: '^src/console/' }),
    // The console's libraries ship inside its built assets.
    forbid(
      'no-dev-packages-in-source',
      { path: '^src/(?!console/)' },
      { dependencyTypes: ['npm-dev'] },
    ),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('no-unresolved', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
