import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './shell/theme.css';
import { createRoot } from 'react-dom/client';
import { arrive } from './session/arrival.ts';
import { App } from './shell/app.tsx';

const root = createRoot(document.getElementById('console') ?? document.body);
// No top-level await: the sign-in code that `arrive` loads imports this chunk, and would wait for it.
void arrive().then((arrival) => root.render(<App arrival={arrival} />));
