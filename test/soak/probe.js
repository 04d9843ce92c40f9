// Loaded into the app under soak, to report its memory. The heap is measured with no garbage in it.
import process from 'node:process';

process.on('message', () => {
  const rss = process.memoryUsage.rss();
  globalThis.gc();
  process.send({ rss, heap: process.memoryUsage().heapUsed });
});
