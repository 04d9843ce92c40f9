// Builds what the Functions host loads: the app and its libraries in a few files.
import { cp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

const outdir = 'bundle';

/** The app resolves these by name, so they go where Node looks first. */
const assets = ['swagger-ui-bundle.js', 'swagger-ui.css', 'LICENSE', 'NOTICE'].map(
  (file) => `swagger-ui-dist/${file}`,
);

// The CommonJS libraries need `require`, for Node's modules and for the worker's.
const requireShim =
  "import { createRequire as createBundleRequire } from 'node:module';" +
  'const require = createBundleRequire(import.meta.url);';

await rm(outdir, { recursive: true, force: true });
const { warnings } = await build({
  // `npm pack` always takes the file that `main` names, so that one only points at the rest.
  stdin: { contents: "await import('./src/functions/main.ts');", resolveDir: '.' },
  entryNames: 'main',
  outdir,
  bundle: true,
  // What the app imports on demand stays in files of its own, unread until then.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ['@azure/functions-core'],
  banner: { js: requireShim },
  // Libraries tell errors apart by the names of their classes.
  keepNames: true,
});
if (warnings.length > 0) process.exitCode = 1;

const { resolve } = createRequire(import.meta.url);
for (const asset of assets) await cp(resolve(asset), `${outdir}/node_modules/${asset}`);

await cp('dist/console', `${outdir}/console`, { recursive: true });
const manifest = { type: 'module', imports: { '#console/*': './console/*' } };
await writeFile(`${outdir}/package.json`, JSON.stringify(manifest));
