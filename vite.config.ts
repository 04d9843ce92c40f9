// Builds the console into dist/console.
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** Brotli's best quality would add seconds to every build, and save a few per cent. */
const quickly = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

const precompress: Plugin = {
  name: 'precompress',
  generateBundle: {
    order: 'post',
    handler(_, bundle) {
      for (const [name, file] of Object.entries(bundle)) {
        if (!name.startsWith('assets/')) continue;
        const content = file.type === 'chunk' ? file.code : file.source;
        const encoded = { br: brotliCompressSync(content, quickly), gzip: gzipSync(content) };
        for (const [encoding, source] of Object.entries(encoded)) {
          this.emitFile({ type: 'asset', fileName: `${name}.${encoding}`, source });
        }
      }
    },
  },
};

export default defineConfig({
  root: 'src/console',
  base: '/console/',
  plugins: [react(), precompress],
  logLevel: 'warn',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    reportCompressedSize: false,
    // A browser test holds the first load to its budget.
    chunkSizeWarningLimit: Infinity,
    rolldownOptions: {
      output: {
        // Left alone, each icon and component that two pages share would be a request of its own.
        codeSplitting: {
          groups: [
            { name: 'shell', tags: ['$initial'] },
            {
              name: 'shared',
              test: /@mantine.(core|hooks|form)|@tabler|console.(api|format|forms|ui)\W/,
              minShareCount: 3,
            },
          ],
        },
      },
    },
    license: { fileName: 'licenses.md' },
  },
});
